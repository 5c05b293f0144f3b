/* The value of a function, a call fragment or the whole program in each thread, in the order of the ranks. */
#include "analysis/code/counted-threads.h"
#include "analysis/grouping/grouping.h"
#include "analysis/stacks/paths.h"
#include "analysis/views/list.h"
#include "base/sort.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Where a stack ends: outside the selected calls, in the last of them, or in something that it calls. */
typedef enum
{
  OUTSIDE = FALSE,
  WITHIN = TRUE,
  BELOW,
  N_RELATIONS
} Relation;

/* In a job, a row is a whole rank or the launcher. Returns NULL elsewhere. */
static char *
dup_name_in_job (const StrataProfile *profile, gint64 key)
{
  if (strata_profile_get_process_of_thread (profile, key)->is_in_rank)
    return g_strdup_printf (_ ("Rank %u"), strata_profile_get_process_of_thread (profile, key)->rank);
  return strata_profile_is_launcher_thread (profile, key) ? g_strdup (_ ("Launcher")) : NULL;
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  char *name = dup_name_in_job (strata_table_get_profile (table), key);

  return name != NULL ? name : g_strdup (strata_profile_get_thread (strata_table_get_profile (table), key)->label);
}

static char *
dup_label (const StrataTable *table, gint64 key)
{
  char *name = dup_name_in_job (strata_table_get_profile (table), key);

  return name != NULL ? name : g_strdup (strata_profile_get_thread_label (strata_table_get_profile (table), key));
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  const StrataProfile *profile = strata_table_get_profile (table);
  const StrataProcess *process = strata_profile_get_process_of_thread (profile, key), *first = process, *last = process;
  const StrataProcess *all = strata_profile_get_process (profile, 0);

  if (strata_profile_get_run (profile, process->run)->n_ranks == 0)
    return g_strdup_printf ("THREAD_INDEX == %u", (guint) key);

  int rank = process->is_in_rank ? (int) process->rank : -1;
  if (profile->runs->len == 1)
    return g_strdup_printf ("RANK == %d", rank);
  while (first > all && first[-1].run == process->run)
    first--;
  while (last + 1 < all + profile->processes->len && last[1].run == process->run)
    last++;
  return g_strdup_printf ("RANK == %d && PROCESS_INDEX >= %td && PROCESS_INDEX <= %td", rank, first - all, last - all);
}

static char *
dup_host (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (strata_profile_get_process_of_thread (strata_table_get_profile (table), table->keys[row])->host);
}

/* The functions that a name means. A location such as "solve:21" stands for its function. */
static GArray *
find_functions (StrataPaths *paths, char *name, GError **error)
{
  g_autoptr (GArray) found = strata_paths_find_functions (paths, g_strstrip (name));
  char *colon = strrchr (name, ':');

  if (found->len == 0 && colon != NULL && g_ascii_string_to_unsigned (colon + 1, 10, 0, G_MAXUINT, NULL, NULL))
    {
      *colon = '\0';
      g_array_unref (found);
      found = strata_paths_find_functions (paths, name);
    }
  if (found->len > 0)
    return g_steal_pointer (&found);
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("There is no function “%s”."), name);
  return NULL;
}

/* @ends marks the nodes whose stacks end in some sequence of calls. This extends the sequence by a call of one of
 * @functions. */
static void
extend_fragment (StrataPaths *paths, guint8 *ends, const GArray *functions)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  g_autofree guint8 *wanted = g_new0 (guint8, strata_paths_get_n_functions (paths));
  g_autofree guint8 *before = g_memdup2 (ends, n_nodes);

  for (guint i = 0; i < functions->len; i++)
    wanted[g_array_index (functions, guint32, i)] = TRUE;
  ends[STRATA_ROOT_NODE] = FALSE;
  for (guint32 node = 1; node < n_nodes; node++)
    {
      guint32 parent = strata_paths_get_parent (paths, node);

      ends[node] = strata_paths_is_call (paths, node)
                       ? before[parent] && wanted[strata_paths_get_function (paths, node)]
                       : ends[parent];
    }
}

/* The Relation of each stack. Trims @names to those of functions. */
static guint8 *
classify_stacks (StrataQuery *query, GStrv names, GError **error)
{
  StrataProfile *profile = strata_query_get_profile (query);
  StrataPaths *paths = strata_query_get_paths (query);
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  g_autofree guint8 *relations = memset (g_malloc (n_nodes), TRUE, n_nodes);

  for (GStrv name = names; *name != NULL; name++)
    {
      g_autoptr (GArray) functions = find_functions (paths, *name, error);

      if (functions == NULL)
        return NULL;
      extend_fragment (paths, relations, functions);
    }
  for (guint32 node = 1; node < n_nodes; node++)
    if (relations[node] == OUTSIDE && relations[strata_paths_get_parent (paths, node)] != OUTSIDE)
      relations[node] = BELOW;

  guint8 *by_stack = g_malloc (profile->stacks.len);
  for (guint32 stack = 0; stack < profile->stacks.len; stack++)
    by_stack[stack] = relations[strata_paths_get_node (paths, stack)];
  return by_stack;
}

typedef struct
{
  const guint8 *relations; /* by stack */
  const guint32 *leaders;  /* by thread */
} Keying;

static void
get_keys (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const Keying *keying = data;
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);

  for (guint i = 0; i < batch->n_events; i++)
    keys[i] = (gint64) keying->leaders[threads[i]] * N_RELATIONS + keying->relations[stacks[i]];
}

/* @counted is NULL if there is no filter; @totals then show whether the thread counts. */
static gboolean
thread_counts (const StrataTotals *totals, const StrataTotals *counted, gsize metric, gint64 thread)
{
  /* The two queries keep different processes, so either may lack a metric that the other has. */
  if (totals->sums[metric] == NULL || (counted != NULL && counted->sums[metric] == NULL))
    return FALSE;

  const gint64 *sums = totals->sums[metric] + thread * N_RELATIONS;
  return counted != NULL ? counted->sums[metric][thread] != 0 : (sums[OUTSIDE] | sums[WITHIN] | sums[BELOW]) != 0;
}

/* Ranks start in any order. Each run's launcher comes after them. */
static gint64
get_place (const StrataProfile *profile, gint64 thread)
{
  const StrataProcess *process = strata_profile_get_process_of_thread (profile, thread);

  return (gint64) process->run << 32 | (process->is_in_rank ? process->rank : G_MAXUINT32);
}

static StrataTable *
list_threads (StrataQuery *query, const StrataTotals *totals, const StrataTotals *counted)
{
  static const StrataRowKind thread_rows = { STRATA_SUBJECT_THREAD, dup_name, dup_filter, .dup_label = dup_label };
  const StrataProfile *profile = strata_query_get_profile (query);
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));

  for (gint64 thread = 0; thread < profile->threads->len; thread++)
    for (guint metric = 0; metric < profile->metrics->len; metric++)
      if (thread_counts (totals, strata_profile_is_launcher_thread (profile, thread) ? NULL : counted, metric, thread))
        {
          g_array_append_vals (threads, &(StrataSortEntry){ get_place (profile, thread), thread }, 1);
          break;
        }

  StrataTable *table = strata_table_new (query, &thread_rows, threads->len);
  if (strata_profile_has_job (profile))
    strata_sort_entries ((StrataSortEntry *) threads->data, threads->len);
  for (guint row = 0; row < table->n_rows; row++)
    table->keys[row] = (gint64) g_array_index (threads, StrataSortEntry, row).item;
  return table;
}

/* A rank's first process may be a wrapper that could not be traced. Returns a flag for each leading thread. */
static guint8 *
find_measuring (StrataProfile *profile, guint metric)
{
  const guint32 *leaders = strata_profile_get_leading_threads (profile);
  guint8 *measuring = g_new0 (guint8, profile->threads->len + 1);

  for (guint32 thread = 0; thread < profile->threads->len; thread++)
    measuring[leaders[thread]] |=
        strata_profile_measures (profile, strata_profile_get_thread (profile, thread)->process, metric);
  return measuring;
}

static StrataColumn *
add_metric (StrataTable *table, const StrataTotals *totals, guint metric, StrataFlavor flavor)
{
  StrataProfile *profile = strata_query_get_profile (table->query);
  g_autofree guint8 *measuring = find_measuring (profile, metric);
  gint64 *values = g_new0 (gint64, table->n_rows + 1);

  for (guint row = 0; row < table->n_rows; row++)
    {
      const gint64 *sums = totals->sums[metric] + table->keys[row] * N_RELATIONS;

      values[row] = sums[WITHIN] + (flavor == STRATA_FLAVOR_INCLUSIVE ? sums[BELOW] : 0);
      values[table->n_rows] = (gint64) ((guint64) values[table->n_rows] + values[row]);
      if (values[row] == 0 && !measuring[table->keys[row]])
        values[row] = STRATA_NOT_RECORDED;
    }
  return strata_table_take_metric (table, strata_profile_get_metric (profile, metric), flavor, values);
}

static void
add_flavors (StrataTable *table, const StrataTotals *totals, guint metric, gboolean has_selection)
{
  if (totals->sums[metric] != NULL)
    add_metric (table, totals, metric, STRATA_FLAVOR_INCLUSIVE);
  if (totals->sums[metric] != NULL && has_selection)
    add_metric (table, totals, metric, STRATA_FLAVOR_EXCLUSIVE);
}

/* Adds each thread's value divided by the mean. The greatest of these is the imbalance. */
static void
add_ratio (StrataTable *table, const StrataColumn *source, const StrataTotals *totals, const StrataTotals *counted)
{
  gsize metric = strata_profile_get_metric_index (strata_table_get_profile (table), source->metric);
  StrataColumn *column =
      strata_table_add_column (table, "of-mean", _ ("Times the Mean"), STRATA_UNIT_RATIO, STRATA_COLUMN_NO_SHARE);
  double n_counted = 0, sum = 0;

  for (guint row = 0; row < table->n_rows; row++)
    {
      gboolean counts = thread_counts (totals, counted, metric, table->keys[row])
                        && !strata_profile_is_launcher_thread (strata_table_get_profile (table), table->keys[row]);

      column->reals[row] = counts ? strata_table_get_share (table, source, row) : NAN;
      n_counted += counts;
      sum += counts ? column->reals[row] : 0;
    }
  for (guint row = 0; row < table->n_rows; row++)
    column->reals[row] *= sum != 0 ? n_counted / sum : 1;
}

static void
add_attributes (StrataTable *table)
{
  const StrataColumnFlags flags = STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN;
  const StrataProfile *profile = strata_table_get_profile (table);
  StrataColumn *ranks = strata_table_add_column (table, "rank", _ ("Rank"), STRATA_UNIT_NUMBER, flags);
  StrataColumn *tids = strata_table_add_column (table, "tid", _ ("Thread ID"), STRATA_UNIT_NUMBER, flags);

  for (guint row = 0; row < table->n_rows; row++)
    {
      const StrataThread *thread = strata_profile_get_thread (profile, table->keys[row]);
      const StrataProcess *process = strata_profile_get_process (profile, thread->process);
      gboolean is_in_job = strata_profile_get_run (profile, process->run)->n_ranks > 0;

      ranks->values[row] = process->is_in_rank             ? process->rank
                           : process->collector->has_ranks ? process->pid
                                                           : STRATA_NOT_RECORDED;
      tids->values[row] = is_in_job ? STRATA_NOT_RECORDED : thread->tid;
    }
  if (strata_profile_has_job (profile))
    strata_table_add_text (table, "host", _ ("Host"), STRATA_COLUMN_ATTRIBUTE, dup_host);
}

static StrataTable *
compute_ranks (const StrataViewRequest *request, GError **error)
{
  StrataQuery *query = request->query;
  StrataProfile *profile = strata_query_get_profile (query);
  g_auto (GStrv) names = g_strdupv ((GStrv) request->selection);
  g_autofree guint8 *relations = strata_query_load_paths (query, request->cancellable, error) != NULL
                                     ? classify_stacks (query, names, error)
                                     : NULL;
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_THREAD, get_keys,
                              &(Keying){ relations, strata_profile_get_leading_threads (profile) },
                              N_RELATIONS * MAX (profile->threads->len, 1) };
  g_autoptr (StrataTotals) totals =
      relations != NULL ? strata_totals_compute (query, &grouping, request->cancellable, error) : NULL;
  g_autoptr (StrataTotals) counted = NULL;

  if (totals == NULL
      || (strata_query_get_filter (query) != NULL
          && (counted = strata_counted_threads_compute (query, request->cancellable, error)) == NULL))
    return NULL;

  StrataTable *table = list_threads (query, totals, counted);
  /* Ranks all live equally long, so in a job CPU Time leads. */
  const StrataMetric *first =
      strata_profile_has_job (profile) ? strata_profile_find_metric (profile, "totalcpu") : NULL;
  if (first != NULL)
    add_flavors (table, totals, strata_profile_get_metric_index (profile, first), *names != NULL);
  for (guint metric = 0; metric < profile->metrics->len; metric++)
    if (strata_profile_get_metric (profile, metric) != first)
      add_flavors (table, totals, metric, *names != NULL);

  const StrataColumn *leading = strata_table_find_leading_column (table);
  if (leading != NULL)
    add_ratio (table, leading, totals, counted);
  add_attributes (table);

  g_autofree char *subject = g_strjoinv (" → ", names);
  if (*names != NULL)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "ranks-subject",
                         _ ("These are the values of “%s”."), subject);
  strata_warnings_add_those_with_code (table->warnings, profile->warnings, STRATA_CLOCKS_ALIGNED);
  return table;
}

const StrataView strata_ranks_view = { "ranks",
                                       N_ ("Ranks"),
                                       STRATA_SECTION_RANKS,
                                       STRATA_ALL_KINDS,
                                       compute_ranks,
                                       strata_profile_has_ranks,
                                       .subject = STRATA_SUBJECT_FUNCTION };
