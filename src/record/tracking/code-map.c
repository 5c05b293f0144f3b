#include "record/tracking/code-map.h"

#include "record/tracking/proc.h"

#define REREAD_MAPS_AFTER 20000000

/* The index of the first range that ends after @address. */
static guint
search (const StrataImage *self, guint64 address)
{
  guint low = 0, high = self->code->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (g_array_index (self->code, StrataCodeRange, middle).end <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static StrataCodeRange *
find_known (const StrataImage *self, guint64 address)
{
  guint index = search (self, address);
  StrataCodeRange *range = index < self->code->len ? &g_array_index (self->code, StrataCodeRange, index) : NULL;

  return range != NULL && range->start <= address ? range : NULL;
}

/* Python fills a whole mapping with copies of one trampoline, which has neither unwind rules nor a frame pointer. */
static gboolean
holds_trampolines (const StrataImage *self, guint64 address)
{
  char code[STRATA_TRAMPOLINE_SEARCH];

  return memmem (code, strata_proc_read_memory (self->pid, address, code, sizeof code), STRATA_TRAMPOLINE_CODE,
                 strlen (STRATA_TRAMPOLINE_CODE))
         != NULL;
}

/* Each program names its own generated code, and a fork has its parent's too. */
static StrataCodeFile *
ensure_generated (StrataImage *self, gboolean has_trampolines)
{
  while (self->generated[0] == NULL)
    {
      StrataImage *oldest = self, *parent;

      while ((parent = oldest->origin == STRATA_ORIGIN_FORK ? oldest->parent : NULL) != NULL
             && parent->generated[0] == NULL)
        oldest = parent;
      strata_code_files_add_generated (self->session->code_files, oldest->pid, oldest->start,
                                       parent != NULL ? parent->generated[0] : NULL, oldest->inherited_names,
                                       oldest->generated);
    }
  return self->generated[has_trampolines];
}

/* Generated code is known by its address. */
static StrataCodeRange
claim_generated (StrataImage *self, const StrataCodeRange *range)
{
  return (StrataCodeRange){ range->start, range->end, range->start,
                            ensure_generated (self, holds_trampolines (self, range->start)) };
}

void
strata_image_map_code (StrataImage *self, const StrataCodeRange *mapped, gint64 time)
{
  const StrataCodeRange claimed = mapped->file->is_generated ? claim_generated (self, mapped) : *mapped,
                        *range = &claimed;
  const StrataCodeRange *known = find_known (self, range->start);
  guint first = search (self, range->start), end = first, n_parts = 0;
  StrataCodeRange parts[3];

  if (range->end <= range->start
      || (known != NULL && known->file == range->file && known->end >= range->end
          && (range->file->table == NULL || known->start - known->offset == range->start - range->offset)))
    return;
  while (end < self->code->len && g_array_index (self->code, StrataCodeRange, end).start < range->end)
    end++;
  if (known != NULL && known->start < range->start)
    parts[n_parts++] = (StrataCodeRange){ known->start, range->start, known->offset, known->file };
  parts[n_parts++] = *range;
  if (end > first && (known = &g_array_index (self->code, StrataCodeRange, end - 1))->end > range->end)
    parts[n_parts++] =
        (StrataCodeRange){ range->end, known->end, known->offset + (range->end - known->start), known->file };
  g_array_remove_range (self->code, first, end - first);
  g_array_insert_vals (self->code, first, parts, n_parts);

  self->traits |= range->file->traits;
  if (!(range->file->traits & STRATA_TRAIT_NO_FILE))
    STRATA_WRITE_ROW (self->session->writer, MAPPING, StrataMappingRow, self->id, time, (gint64) range->start,
                      (gint64) (range->end - range->start), (gint64) range->offset, range->file->id);
}

void
strata_image_read_maps (StrataImage *self)
{
  StrataTask *task = self->tasks->len > 0 ? self->tasks->pdata[self->tasks->len - 1] : NULL;
  /* A main thread that has ended has no maps, while its process goes on. */
  int tid = task != NULL && strata_session_find_task (self->session, self->pid) == NULL ? task->tid : self->pid;
  g_autoptr (StrataMaps) maps = strata_maps_read (tid);

  self->maps_read_at = strata_clock_now ();
  /* The process may be running another program by now. */
  if (self->stack_start != 0 && strata_maps_find (maps, self->stack_start) == NULL)
    return;
  for (guint i = 0; i < maps->lines->len; i++)
    {
      const StrataMapsLine *line = &g_array_index (maps->lines, StrataMapsLine, i);

      if (line->is_code && (find_known (self, line->start) == NULL || find_known (self, line->end - 1) == NULL))
        strata_image_map_code (
            self,
            &(StrataCodeRange){ line->start, line->end, line->offset,
                                strata_code_files_get_mapped (self->session->code_files, tid, line) },
            self->start);
    }
}

const StrataCodeRange *
strata_image_find_code (StrataImage *self, guint64 address)
{
  StrataCodeRange *range = find_known (self, address);
  gint64 now;

  /* A fork begins with its parent's ranges, and may put new code into them. */
  if (range != NULL && range->file->is_generated)
    range->file = ensure_generated (self, range->file->has_trampolines);
  if (range != NULL)
    return range;
  now = strata_clock_now ();
  /* A young program is still loading its libraries. */
  if (now - self->maps_read_at > MIN (REREAD_MAPS_AFTER, (now - self->start) / 8))
    strata_image_read_maps (self);
  return find_known (self, address);
}
