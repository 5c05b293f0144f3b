/* Where an image's code is, and stack walks through it. */
#include "record/session.h"

#include <stdlib.h>
#include <unistd.h>

#define REREAD_MAPS_AFTER 50000000

typedef struct
{
  StrataObjectMessage range;
  StrataCodeFile *file;
  const char *given_path; /* interned */
} Mapping;

typedef struct
{
  guint64 frames[STRATA_MAX_FRAMES + 1];
  guint n_frames;
} Walk;

GArray *
strata_mappings_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (Mapping));
}

static Mapping *
find_mapping (const StrataImage *self, guint64 address)
{
  for (guint i = 0; i < self->mappings->len; i++)
    {
      Mapping *mapping = &g_array_index (self->mappings, Mapping, i);

      if (address - mapping->range.start < mapping->range.size)
        return mapping;
    }
  return NULL;
}

static void
add_mapping (StrataImage *self, gint64 time, const Mapping *mapping)
{
  const StrataObjectMessage *range = &mapping->range;
  gboolean replaces = FALSE;

  for (guint i = self->mappings->len; i-- > 0;)
    {
      const StrataObjectMessage *old = &g_array_index (self->mappings, Mapping, i).range;

      if (old->start < range->start + range->size && range->start < old->start + old->size)
        {
          strata_writer_unmap (self->writer, time, old->start);
          g_array_remove_index (self->mappings, i);
          replaces = TRUE;
        }
    }
  g_array_append_vals (self->mappings, mapping, 1);
  /* Spans may begin before their code is known, so a mapping holds from the start unless it replaces one. */
  strata_writer_map (self->writer, replaces ? time + 1 : 0, range, mapping->file->path, mapping->file->build_id);
}

void
strata_image_map (StrataImage *self, gint64 time, const StrataObjectMessage *range, const char *path)
{
  Mapping mapping = { *range, NULL, g_intern_string (path) };
  Mapping *known = find_mapping (self, range->start);
  gboolean is_same_place = known != NULL && known->range.start - known->range.offset == range->start - range->offset;

  if (is_same_place && known->given_path == mapping.given_path)
    return;
  mapping.file = strata_code_files_get (self->session->code_files, path);
  if (is_same_place && known->file == mapping.file)
    known->given_path = mapping.given_path;
  else
    add_mapping (self, time, &mapping);
}

void
strata_image_copy_mappings (StrataImage *self, const StrataImage *source)
{
  for (guint i = 0; i < source->mappings->len; i++)
    {
      const Mapping *mapping = &g_array_index (source->mappings, Mapping, i);

      if (find_mapping (self, mapping->range.start) == NULL)
        add_mapping (self, 0, mapping);
    }
}

/* An area of generated code grows, and the kernel merges it with its neighbours. Only what is new is added. */
static void
map_generated_code (StrataImage *self, guint64 start, guint64 end)
{
  while (start < end)
    {
      const Mapping *known = find_mapping (self, start);
      guint64 until = known != NULL ? known->range.start + known->range.size : end;

      for (guint i = 0; known == NULL && i < self->mappings->len; i++)
        if (g_array_index (self->mappings, Mapping, i).range.start > start)
          until = MIN (until, g_array_index (self->mappings, Mapping, i).range.start);
      if (known == NULL)
        add_mapping (self, 0,
                     &(Mapping){ { start, until - start },
                                 strata_code_files_get (self->session->code_files, "[generated code]") });
      start = until;
    }
}

/* A line reads "START-END r-xp OFFSET DEVICE INODE PATH". */
static void
read_maps_line (StrataImage *self, char *line)
{
  guint64 start = strtoull (line, &line, 16);
  guint64 end = strtoull (line + 1, &line, 16);
  const char *path = strpbrk (line, "/[");

  if (line[3] != 'x')
    return;
  if (path == NULL || (!g_str_equal (path, "[vdso]") && access (path, F_OK) != 0))
    map_generated_code (self, start, end);
  else if (!self->is_traced || find_mapping (self, start) == NULL)
    strata_image_map (self, self->maps_read_at,
                      &(StrataObjectMessage){ start, end - start, strtoull (line + 5, NULL, 16) }, path);
}

void
strata_image_read_mappings (StrataImage *self)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/maps", self->pid);
  g_autofree char *text = NULL;
  char *rest;

  self->maps_read_at = strata_clock_now ();
  if (g_file_get_contents (path, &text, NULL, NULL))
    for (char *line = strtok_r (text, "\n", &rest); line != NULL; line = strtok_r (NULL, "\n", &rest))
      read_maps_line (self, line);
}

static StrataFrameRule
find_rule (StrataImage *self, guint64 pc)
{
  const Mapping *mapping = find_mapping (self, pc);

  if (mapping == NULL && strata_clock_now () - self->maps_read_at > REREAD_MAPS_AFTER)
    {
      strata_image_read_mappings (self);
      mapping = find_mapping (self, pc);
    }
  if (mapping == NULL)
    return (StrataFrameRule){ .kind = STRATA_RULE_UNKNOWN };
  if (!STRATA_HAS_PRELOAD)
    return (StrataFrameRule){ .kind = STRATA_RULE_DEAD_END };
  return strata_code_file_get_rule (mapping->file, pc - mapping->range.start + mapping->range.offset);
}

/* Unless @space is 0, tells the preloaded library each rule. Returns whether it reached the outermost frame. */
static gboolean
walk_on (StrataImage *self, Walk *walk, StrataRegisters registers, const StrataStackMemory *memory, guint32 space)
{
  while (walk->n_frames < STRATA_MAX_FRAMES)
    {
      StrataFrameRule rule = find_rule (self, registers.pc);

      if (rule.kind == STRATA_RULE_UNKNOWN)
        break;
      if (space != 0)
        strata_inbox_publish_rule (self->session->inbox, space, registers.pc, rule);
      if (rule.kind != STRATA_RULE_OUTERMOST || walk->n_frames == 0)
        walk->frames[walk->n_frames++] = registers.pc;
      if (rule.kind == STRATA_RULE_OUTERMOST)
        return TRUE;
      if (!strata_frame_step (rule, memory, &registers))
        break;
    }
  return FALSE;
}

static guint64
finish_walk (StrataImage *self, Walk *walk, gboolean is_complete)
{
  if (!is_complete)
    {
      walk->frames[walk->n_frames] =
          walk->n_frames == STRATA_MAX_FRAMES ? STRATA_STACK_TRUNCATED : STRATA_UNWIND_FAILED;
      walk->n_frames++;
    }
  return strata_writer_stack (self->writer, walk->frames, walk->n_frames);
}

guint64
strata_image_unwind (StrataImage *self, const StrataRegisters *registers, const StrataStackMemory *memory)
{
  Walk walk;

  walk.n_frames = 0;
  return finish_walk (self, &walk, walk_on (self, &walk, *registers, memory, 0));
}

guint64
strata_image_unwind_letter (StrataImage *self, const StrataLetter *letter)
{
  const StrataMessage *header = &letter->header;
  Walk walk;

  if (header->walk_end == STRATA_WALK_COMPLETE)
    return strata_writer_stack (self->writer, letter->frames, header->n_frames);
  walk.n_frames = header->n_frames;
  memcpy (walk.frames, letter->frames, header->n_frames * sizeof *walk.frames);
  return finish_walk (self, &walk,
                      header->walk_end == STRATA_WALK_UNFINISHED
                          && walk_on (self, &walk, header->rest, &letter->stack, header->space));
}
