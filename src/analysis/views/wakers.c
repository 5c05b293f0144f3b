/* Who waited for whom, on what, and what the waker was doing meanwhile. Waits that no thread ended are listed by what
 * did, so that the total is all blocked time. */
#include "analysis/grouping/grouping.h"
#include "analysis/views/list.h"
#include "analysis/waits/blocked-rows.h"
#include "analysis/waits/main-doings.h"
#include "analysis/waits/thread-spans.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const StrataThreadSpans *spans;
  StrataDoingTally tally;
  guint32 cell;
} Meanwhile;

static void
add_doing (guint32 stack, StrataActivity activity, gint64 time, gpointer data)
{
  Meanwhile *self = data;

  strata_doing_tally_add (&self->tally, self->cell, stack, time);
}

static void
add_woken (guint32 cell, const StrataWait *wait, StrataRange time, gpointer data)
{
  Meanwhile *self = data;

  self->cell = cell;
  strata_thread_spans_visit (self->spans, wait->waker, time, wait->address, add_doing, self);
}

static StrataPair
get_key (const StrataBlockedCell *cell, StrataInterner *objects)
{
  guint64 object = strata_interner_add (objects, cell->address, cell->file);

  return (StrataPair){ (guint64) cell->thread << 32 | cell->waker, object << 16 | cell->reason << 8 | cell->ending };
}

static char *
dup_name (const StrataTable *table, gint64 row)
{
  const StrataProfile *profile = strata_table_get_profile (table);
  const StrataBlockedCell *cell = strata_blocked_table_get_leader (table, row);

  return g_strjoin (STRATA_CALLED_FROM, strata_profile_get_thread_label (profile, cell->thread),
                    strata_wait_get_waker_label (profile, cell->waker, cell->ending), NULL);
}

static char *
dup_filter (const StrataTable *table, gint64 row)
{
  const StrataBlockedCell *cell = strata_blocked_table_get_leader (table, row);
  g_autofree char *reason = strata_blocked_dup_filter (cell->reason);
  g_autofree char *waker = cell->waker != STRATA_NONE
                               ? g_strdup_printf ("WAKER_INDEX == %u", cell->waker)
                               : g_strdup_printf ("ENDING == '%s'", strata_wait_endings[cell->ending].id);

  return g_strdup_printf ("%s && THREAD_INDEX == %u && %s && ADDRESS == 0x%" G_GINT64_MODIFIER
                          "x && AWAITED_FILE == %u",
                          reason, cell->thread, waker, cell->address, cell->file + 1);
}

static const char *
get_thread_name (const StrataTable *table, guint32 thread)
{
  const char *name =
      thread != STRATA_NONE ? strata_profile_get_thread (strata_table_get_profile (table), thread)->name : NULL;

  return name != NULL ? name : "";
}

static char *
dup_identity (const StrataTable *table, gint64 row)
{
  const StrataBlockedCell *cell = strata_blocked_table_get_leader (table, row);
  g_autofree char *stack =
      strata_sites_dup_identity (&((const StrataBlockedRows *) table->data)->names.sites, cell->stack);

  return g_strjoin ("\n", get_thread_name (table, cell->thread), get_thread_name (table, cell->waker),
                    strata_wait_reasons[cell->reason].id, strata_wait_endings[cell->ending].id, stack, NULL);
}

/* The column's data is the offset of a thread in a cell, or for the next, of a stack. */
static char *
dup_thread (const StrataTable *table, const StrataColumn *column, guint row)
{
  guint32 thread = G_STRUCT_MEMBER (guint32, strata_blocked_table_get_leader (table, row), column->data);

  return thread != STRATA_NONE ? g_strdup (strata_profile_get_thread (strata_table_get_profile (table), thread)->label)
                               : NULL;
}

static char *
dup_site (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_wait_names_dup_site (
      &((const StrataBlockedRows *) table->data)->names.sites,
      G_STRUCT_MEMBER (guint32, strata_blocked_table_get_leader (table, row), column->data));
}

static char *
dup_ending (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (strata_wait_endings[strata_blocked_table_get_leader (table, row)->ending].id);
}

static char *
dup_meanwhile (const StrataTable *table, const StrataColumn *column, guint row)
{
  const StrataBlockedRows *rows = table->data;

  return strata_main_doing_describe ((const StrataMainDoing *) rows->data + row, &rows->names.sites);
}

static void
add_columns (StrataTable *table)
{
  guint after_time = 0;

  /* It answers the question, so it must be in sight. */
  strata_table_add_text (table, "meanwhile", _ ("Waker Was In"), 0, dup_meanwhile);
  g_ptr_array_find (table->columns, table->sort, &after_time);
  g_ptr_array_insert (table->columns, (int) after_time + 1,
                      g_ptr_array_steal_index (table->columns, table->columns->len - 1));
  strata_table_add_text (table, "site", _ ("Waiting In"), STRATA_COLUMN_HIDDEN, dup_site)->data =
      offsetof (StrataBlockedCell, stack);
  strata_table_add_text (table, "wakersite", _ ("Woken In"), STRATA_COLUMN_HIDDEN, dup_site)->data =
      offsetof (StrataBlockedCell, waker_stack);
  strata_table_add_text (table, "thread", _ ("Thread"), STRATA_COLUMN_HIDDEN, dup_thread)->data =
      offsetof (StrataBlockedCell, thread);
  strata_table_add_text (table, "waker", _ ("Waker"), STRATA_COLUMN_HIDDEN, dup_thread)->data =
      offsetof (StrataBlockedCell, waker);
  strata_table_add_text (table, "ending", _ ("Ending"), STRATA_COLUMN_HIDDEN, dup_ending);
  strata_table_add_process (table, strata_blocked_table_get_process);
  strata_table_find_column (table, "process")->flags |= STRATA_COLUMN_HIDDEN;
}

static StrataTable *
compute_wakers (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind waker_rows = { STRATA_SUBJECT_WAKER,
                                            dup_name,
                                            dup_filter,
                                            dup_identity,
                                            strata_blocked_table_get_stack,
                                            strata_blocked_table_dup_location };
  StrataProfile *profile = strata_query_get_profile (request->query);

  if (!strata_profile_has_wakers (profile))
    return strata_table_new_without_wakers (request->query, &waker_rows);

  Meanwhile meanwhile = { strata_thread_spans_get (profile, request->cancellable, error) };
  GArray *cells = meanwhile.spans != NULL
                      ? strata_sum_blocked_time (request->query, add_woken, &meanwhile, request->cancellable, error)
                      : NULL;
  StrataTable *table = cells != NULL ? strata_blocked_table_new (request, cells, get_key, &waker_rows, error) : NULL;

  if (table != NULL && table->n_rows > 0)
    {
      StrataBlockedRows *rows = table->data;

      rows->data = strata_doing_tally_finish (&meanwhile.tally, &rows->names.sites, rows->row_of, table->n_rows);
      rows->destroy_data = g_free;
    }
  if (table != NULL)
    add_columns (table);
  strata_doing_tally_clear (&meanwhile.tally);
  return table;
}

const StrataView strata_wakers_view = { "wakers",           N_ ("Wakers"),  STRATA_SECTION_WAITS,
                                        STRATA_CLOCK_KINDS, compute_wakers, strata_profile_has_wakers };
