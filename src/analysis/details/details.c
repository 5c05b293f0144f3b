#include "analysis/details/details.h"

#include "analysis/details/call-statistics.h"
#include "analysis/details/stack-table.h"
#include "analysis/events/event-table.h"
#include "analysis/events/event-text.h"
#include "analysis/grouping/grouping.h"
#include "analysis/grouping/stack-rows.h"
#include "analysis/query/record-filters.h"
#include "analysis/query/repeats.h"
#include "analysis/views/list.h"
#include "analysis/views/overview.h"
#include "analysis/waits/wait-names.h"

#include <glib/gi18n-lib.h>

#define TOP_ROWS 5

typedef struct
{
  StrataQuery *query;
  GCancellable *cancellable;
  GPtrArray *details;
  gboolean has_metrics;      /* a row's own values were already added */
  StrataSubject row_subject; /* that row's subject; a section about the same subject would only list the row again */
  StrataKinds kinds;         /* the kinds of which the query keeps events */
} Builder;

static void
detail_free (gpointer data)
{
  StrataDetail *detail = data;

  strata_table_unref (detail->table);
  g_free (detail->caption);
  g_free (detail);
}

/* Takes the detail's table, and leaves it out if that is empty and there is no caption. */
static void
add_detail (GPtrArray *details, StrataDetail detail)
{
  if (detail.table->n_rows > 0 || detail.caption != NULL)
    g_ptr_array_add (details, g_memdup2 (&detail, sizeof detail));
  else
    strata_table_unref (detail.table);
}

static void
add_properties (GPtrArray *details, const char *id, const char *title, StrataPropertyTable *properties,
                StrataQuery *query)
{
  add_detail (details, (StrataDetail){ id, title, strata_property_table_free_to_table (properties, query) });
}

static void
add_cells (GPtrArray *details, const StrataTable *table, guint row, StrataQuery *query)
{
  StrataPropertyTable *properties = strata_property_table_new ();

  strata_property_table_add_cells (properties, table, row);
  add_properties (details, "metrics", _ ("Metrics"), properties, query);
}

static gboolean
wants_subject (const Builder *builder, StrataSubject subject)
{
  return subject == STRATA_SUBJECT_OTHER || subject != builder->row_subject;
}

static void
add_stack (GPtrArray *details, StrataQuery *query, guint32 stack)
{
  if (stack != STRATA_NONE)
    add_detail (details, (StrataDetail){ "stack", _ ("Call Stack"), strata_stack_table_new (query, stack) });
}

static gboolean
add_metrics (Builder *builder, GError **error)
{
  g_autoptr (StrataTable) table = strata_sum_all_events (builder->query, builder->cancellable, error);

  if (table == NULL)
    return FALSE;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);

      if (!strata_table_column_is_empty (table, column))
        builder->kinds |= STRATA_KIND_BIT (column->metric->kind);
    }
  if (!builder->has_metrics)
    add_cells (builder->details, table, STRATA_TOTAL_ROW, builder->query);
  return TRUE;
}

/* Sums a histogram's counts of calls into one column, which is the one to draw. Syncs are already among the other
 * calls. */
static void
add_calls_column (StrataTable *table)
{
  static const char *const parts[] = { "ioreadcnt", "iowritecnt", "ioothercnt", "ioerrorcnt", "heapalloccnt" };
  StrataColumn *calls = strata_table_add_column (table, "calls", _ ("Calls"), STRATA_UNIT_COUNT, STRATA_COLUMN_METRIC);

  calls->values[table->n_rows] = 0;
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      const StrataColumn *part = strata_table_find_column (table, parts[i]);

      for (guint row = 0; part != NULL && row <= table->n_rows; row++)
        calls->values[row] += MAX (part->values[row], 0);
    }
  table->sort = calls;
}

/* Drops the empty buckets before the first that has calls. Bucket 0 stands apart, so those that follow it go too. */
static void
drop_leading_gap (StrataTable *table)
{
  g_autofree guint8 *kept = g_new0 (guint8, table->n_rows + 1);

  for (guint row = 0; row < table->n_rows; row++)
    kept[row] = table->sort->values[row] != 0 || (row > 0 && kept[row - 1] && table->keys[row - 1] != 0);
  strata_table_keep_rows (table, kept);
}

/* The section is left out for a selected row of @subject. */
static gboolean
add_view (Builder *builder, const StrataView *view, StrataSubject subject, StrataDetail detail, GError **error)
{
  if (!(builder->kinds & view->kinds) || !wants_subject (builder, subject))
    return TRUE;
  detail.table = strata_view_compute (view, builder->query, NULL, builder->cancellable, error);
  if (detail.table == NULL)
    return FALSE;
  if (detail.is_histogram)
    {
      add_calls_column (detail.table);
      drop_leading_gap (detail.table);
    }
  add_detail (builder->details, detail);
  return TRUE;
}

static void
add_file_system (StrataPropertyTable *properties, const StrataTable *files)
{
  const char *shared = NULL;

  for (guint row = 0; row < files->n_rows; row++)
    {
      const char *own = strata_profile_get_file (strata_table_get_profile (files), files->keys[row])->file_system;

      if (own == NULL || (shared != NULL && !g_str_equal (shared, own)))
        return;
      shared = own;
    }
  strata_property_table_add_text (properties, _ ("File System"), shared);
}

static gboolean
add_io (Builder *builder, GError **error)
{
  StrataQuery *query = builder->query;
  g_autoptr (StrataTable) files = strata_view_compute (&strata_files_view, query, NULL, builder->cancellable, error);

  if (files == NULL)
    return FALSE;

  StrataPropertyTable *properties = strata_property_table_new ();
  add_file_system (properties, files);
  gboolean finished =
      strata_property_table_add_sizes (properties, query, builder->cancellable, error)
      && strata_property_table_add_latencies (properties, query, STRATA_KIND_IO, builder->cancellable, error);
  add_properties (builder->details, "requests", _ ("I/O Calls"), properties, query);

  if (!finished
      || !add_view (builder, &strata_io_sizes_view, STRATA_SUBJECT_SIZE,
                    (StrataDetail){ "sizes", _ ("Request Sizes"), NULL, TRUE }, error)
      || !add_view (builder, &strata_io_latencies_view, STRATA_SUBJECT_OTHER,
                    (StrataDetail){ "latencies", _ ("Latencies"), NULL, TRUE }, error))
    return FALSE;
  if (files->n_rows > 1 && wants_subject (builder, STRATA_SUBJECT_FILE))
    add_detail (builder->details, (StrataDetail){ "files", _ ("Files"), strata_table_ref (files), FALSE, TOP_ROWS });
  return add_view (builder, &strata_descriptors_view, STRATA_SUBJECT_DESCRIPTOR,
                   (StrataDetail){ "descriptors", _ ("Descriptors"), .limit = TOP_ROWS }, error);
}

static gboolean
add_waits (Builder *builder, GError **error)
{
  StrataPropertyTable *properties = strata_property_table_new ();
  gboolean finished =
      strata_property_table_add_latencies (properties, builder->query, STRATA_KIND_WAIT, builder->cancellable, error);

  add_properties (builder->details, "waits", _ ("Waits"), properties, builder->query);
  return finished
         && add_view (builder, &strata_locks_view, STRATA_SUBJECT_LOCK,
                      (StrataDetail){ "locks", _ ("Locks"), .limit = TOP_ROWS }, error);
}

/* For a selected lock or stack: who kept it waiting. */
static gboolean
add_other_side (Builder *builder, GError **error)
{
  if (!strata_profile_has_wakers (strata_query_get_profile (builder->query))
      || (builder->row_subject != STRATA_SUBJECT_LOCK && builder->row_subject != STRATA_SUBJECT_STACK))
    return TRUE;
  return add_view (builder, &strata_holders_view, STRATA_SUBJECT_OTHER,
                   (StrataDetail){ "holders", _ ("Holders"), .limit = TOP_ROWS }, error)
         && add_view (builder, &strata_wakers_view, STRATA_SUBJECT_OTHER,
                      (StrataDetail){ "wakers", _ ("Wakers"), .limit = TOP_ROWS }, error);
}

static gboolean
add_threads (Builder *builder, GError **error)
{
  return strata_profile_has_costly_threads (strata_query_get_profile (builder->query))
         || add_view (builder, &strata_threads_view, STRATA_SUBJECT_THREAD,
                      (StrataDetail){ "threads", _ ("Threads"), .limit = TOP_ROWS }, error);
}

/* The stacks are ranked by one metric, so they are those of only one kind of event. */
static gboolean
add_top_stacks (Builder *builder, GError **error)
{
  StrataKind kind = strata_kinds_choose (builder->kinds & ~STRATA_KIND_BIT (STRATA_KIND_TRACE));
  StrataViewRequest request = { NULL, builder->query, NULL, builder->cancellable };

  if (kind == STRATA_N_KINDS || !wants_subject (builder, STRATA_SUBJECT_STACK))
    return TRUE;

  StrataTable *table = strata_group_stacks (&request, STRATA_KIND_BIT (kind), NULL, NULL, NULL, error);
  if (table != NULL)
    add_detail (builder->details, (StrataDetail){ "stacks", _ ("Top Stacks"), table, FALSE, TOP_ROWS });
  return table != NULL;
}

static gboolean
add_events (Builder builder, GError **error)
{
  StrataQuery *query = builder.query;
  g_autofree char *repeat = strata_profile_describe_repeat (strata_query_get_profile (query));
  StrataPropertyTable *properties = strata_property_table_new ();

  strata_property_table_add_text (properties, _ ("Run"), repeat);
  add_properties (builder.details, "repeat", _ ("Events of One Repeat"), properties, query);
  return add_metrics (&builder, error) && add_other_side (&builder, error)
         && (!(builder.kinds & STRATA_IO_KINDS) || add_io (&builder, error))
         && (!(builder.kinds & STRATA_WAIT_KINDS) || add_waits (&builder, error))
         && add_view (&builder, &strata_heap_sizes_view, STRATA_SUBJECT_OTHER,
                      (StrataDetail){ "block-sizes", _ ("Block Sizes"), NULL, TRUE }, error)
         && add_threads (&builder, error) && add_top_stacks (&builder, error);
}

GPtrArray *
strata_details_compute (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) details = g_ptr_array_new_with_free_func (detail_free);

  return add_events ((Builder){ query, cancellable, details }, error) ? g_steal_pointer (&details) : NULL;
}

GPtrArray *
strata_details_for_row (StrataTable *table, guint row, GCancellable *cancellable, GError **error)
{
  const StrataEvents *listed = strata_table_get_listed_events (table);

  if (listed != NULL && row < table->n_rows)
    return strata_details_for_event (table->query, listed, table->keys[row], cancellable, error);

  g_autofree char *filter = strata_table_dup_filter (table, row);
  g_autoptr (StrataQuery) query = strata_query_narrow (table->query, filter, cancellable, error);
  g_autoptr (GPtrArray) details = g_ptr_array_new_with_free_func (detail_free);

  if (query == NULL)
    return NULL;
  add_stack (details, query, strata_table_get_stack (table, row));
  add_cells (details, table, row, query);

  gboolean is_total = row >= table->n_rows;
  Builder builder = { query, cancellable, details, .has_metrics = TRUE,
                      is_total ? STRATA_SUBJECT_OTHER : table->row_kind->subject };
  return (filter == NULL && !is_total) || add_events (builder, error) ? g_steal_pointer (&details) : NULL;
}

static gboolean
add_wait (GPtrArray *details, StrataQuery *query, const StrataWait *wait, GCancellable *cancellable, GError **error)
{
  StrataWaitNames names;

  if (wait == NULL)
    return TRUE;
  if (!strata_wait_names_init (&names, query, cancellable, error))
    return FALSE;
  add_detail (details, (StrataDetail){ "waker", _ ("Wait"),
                                       strata_stack_table_new (query, wait->waker != STRATA_NONE ? wait->waker_stack
                                                                                                 : STRATA_EMPTY_STACK),
                                       .caption = strata_wait_describe (&names, wait) });
  return TRUE;
}

GPtrArray *
strata_details_for_event (StrataQuery *query, const StrataEvents *events, StrataEventId event,
                          GCancellable *cancellable, GError **error)
{
  if (strata_query_load_paths (query, cancellable, error) == NULL)
    return NULL;

  g_autoptr (GPtrArray) details = g_ptr_array_new_with_free_func (detail_free);
  StrataEvent read = strata_event_read (strata_query_get_profile (query), events, event);
  add_stack (details, query, strata_event_get_stack (&read, strata_query_get_settings (query)));
  if (!add_wait (details, query, strata_event_get_wait (&read), cancellable, error))
    return NULL;

  StrataPropertyTable *properties = strata_property_table_new ();
  strata_event_add_properties (&read, properties);
  add_properties (details, "event", _ ("Event"), properties, query);
  return g_steal_pointer (&details);
}

GPtrArray *
strata_details_for_sample (StrataQuery *query, guint32 sample, GCancellable *cancellable, GError **error)
{
  g_autofree char *filter = strata_sample_dup_filter (strata_query_get_profile (query), sample);
  g_autoptr (StrataQuery) within = strata_query_narrow (query, filter, cancellable, error);
  g_autoptr (StrataTable) overview = within != NULL ? strata_overview_new (query, sample, 1, cancellable, error) : NULL;
  g_autoptr (GPtrArray) details = g_ptr_array_new_with_free_func (detail_free);

  if (overview == NULL)
    return NULL;

  StrataPropertyTable *properties = strata_property_table_new ();
  if (overview->n_rows > 0)
    strata_property_table_add_cells (properties, overview, 0);
  else
    strata_property_table_add_text (properties, _ ("Thread States"), _ ("left out by the filters"));
  for (guint state = 0; state < STRATA_N_STATES && overview->n_rows > 0; state++)
    if (strata_table_find_column (overview, strata_states[state].id)->values[0] == STRATA_NOT_RECORDED)
      strata_property_table_add_text (properties, _ (strata_states[state].title), _ ("not recorded"));
  add_properties (details, "sample", _ ("Sample"), properties, query);
  return add_events ((Builder){ within, cancellable, details }, error) ? g_steal_pointer (&details) : NULL;
}
