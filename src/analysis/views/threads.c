/* Every metric by thread, with each thread's time split into states. */
#include "analysis/grouping/grouping.h"
#include "analysis/grouping/start-functions.h"
#include "analysis/query/record-filters.h"
#include "analysis/views/list.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

static const StrataThread *
get_thread (const StrataTable *table, gint64 key)
{
  return strata_profile_get_thread (strata_table_get_profile (table), key);
}

static const StrataProcess *
get_process (const StrataTable *table, gint64 key)
{
  return strata_profile_get_process (strata_table_get_profile (table), get_thread (table, key)->process);
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return g_strdup (get_thread (table, key)->label);
}

static char *
dup_label (const StrataTable *table, gint64 key)
{
  return g_strdup (strata_profile_get_thread_label (strata_table_get_profile (table), key));
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  return strata_thread_dup_filter (strata_table_get_profile (table), key);
}

/* Numbers and ids depend on the order in which threads happened to start, so they never identify one. */
static char *
dup_identity (const StrataTable *table, gint64 key)
{
  const StrataThread *thread = get_thread (table, key);
  const StrataProcess *process = get_process (table, key);

  if (thread->tid == process->pid)
    return g_strjoin (" ", "main", process->title, NULL);
  if (thread->name != NULL && g_strcmp0 (thread->name, process->name) != 0)
    return g_strconcat ("name ", thread->name, NULL);
  return g_strconcat ("start ", ((const char *const *) table->data)[key], NULL);
}

static char *
dup_start_function (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (((const char *const *) table->data)[table->keys[row]]);
}

static guint32
get_process_index (const StrataTable *table, gint64 key)
{
  return get_thread (table, key)->process;
}

static void
add_attributes (StrataTable *table)
{
  GArray *threads = strata_table_get_profile (table)->threads;

  strata_table_add_member (table, "tid", _ ("Thread ID"), STRATA_UNIT_NUMBER, threads, offsetof (StrataThread, tid));
  strata_table_add_member (table, "start", _ ("Start"), STRATA_UNIT_TIME, threads, offsetof (StrataThread, start));
  strata_table_add_member (table, "end", _ ("End"), STRATA_UNIT_TIME, threads, offsetof (StrataThread, end));
  strata_table_add_text (table, "function", _ ("Start Function"), 0, dup_start_function);
  strata_table_add_process (table, get_process_index);
}

/* All ten states have a column, so that one which was not measured says so.  */
static void
show_states (StrataTable *table)
{
  for (guint state = 0; state < STRATA_N_STATES; state++)
    {
      const char *id = strata_states[state].id;
      StrataColumn *column = strata_table_find_column (table, id);

      if (column == NULL)
        column = strata_table_take_metric (table, strata_profile_find_metric (strata_table_get_profile (table), id),
                                           STRATA_FLAVOR_NONE, NULL);
      column->flags &= ~STRATA_COLUMN_HIDDEN;
    }
}

static StrataTable *
compute_threads (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind thread_rows = { STRATA_SUBJECT_THREAD, dup_name, dup_filter, dup_identity,
                                             .dup_label = dup_label };
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_THREAD,
                              .n_keys = strata_query_get_profile (request->query)->threads->len };
  g_autoptr (StrataTable) table =
      strata_group_events (request, &grouping, &thread_rows, STRATA_TOTALS_UNMEASURED, error);

  if (table == NULL)
    return NULL;
  table->data = (gpointer) strata_get_start_functions (strata_table_get_profile (table), request->cancellable, error);
  if (table->data == NULL)
    return NULL;
  show_states (table);
  add_attributes (table);
  return g_steal_pointer (&table);
}

static gboolean
has_threads (const StrataProfile *profile)
{
  return strata_profile_has_field (profile, STRATA_ALL_KINDS, STRATA_FIELD_THREAD);
}

const StrataView strata_threads_view = { "threads",        N_ ("Threads"),  STRATA_SECTION_THREADS,
                                         STRATA_ALL_KINDS, compute_threads, has_threads };
