/* Finds threads or ranks that do the same job but not the same amount of it, and time lost in a parallel runtime. */
#include "analysis/findings/cpu-time.h"
#include "analysis/findings/rules.h"
#include "analysis/grouping/start-functions.h"
#include "analysis/query/call-sites.h"
#include "analysis/views/list.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

/* Threads that have the same start function, and so do the same job. */
typedef struct
{
  const char *function;
  guint n_threads;
  guint busiest;
  double max_time;
  double total_time;
} Team;

static void
check_team (StrataRuleContext *context, const Team *team, gboolean of_ranks, double all)
{
  double mean = team->total_time / team->n_threads;

  if (!strata_time_is_representable (team->max_time) || !strata_time_is_representable (team->max_time - mean))
    return;

  gint64 excess = (gint64) (team->max_time - mean);
  const StrataProfile *profile = context->profile;
  gint64 tick = strata_profile_get_process (profile, strata_profile_get_thread (profile, team->busiest)->process)->tick;

  if (team->n_threads < 2 || team->max_time < 1.5 * mean || team->total_time < all / 4 || excess < 10 * tick
      || !strata_rule_context_is_significant (context, excess, 10))
    return;

  const char *sentence = strata_rule_context_printf (
      context, _ ("%s worked for %s, %.1f times the average of the %s threads that run “%s”."),
      strata_profile_get_thread_label (profile, team->busiest),
      strata_rule_context_format (context, STRATA_UNIT_NS, (gint64) team->max_time), team->max_time / mean,
      strata_rule_context_format (context, STRATA_UNIT_COUNT, team->n_threads), team->function);

  strata_rule_context_add (
      context, (StrataFinding){ "imbalance", team->function, sentence,
                                of_ranks ? _ ("Divide the work more evenly among the ranks.")
                                         : _ ("Hand out the work in smaller pieces, as threads become free."),
                                excess, &strata_threads_view });
}

/* Runtimes wait by spinning, which would make every thread look equally busy. */
static gboolean
is_runtime_wait (const char *function)
{
  static const char *const prefixes[] = { "MPI_",
                                          "PMPI_",
                                          "mpi_",
                                          "pmpi_",
                                          "<omp barrier",
                                          "<omp idle",
                                          "<omp task wait",
                                          "GOMP_barrier",
                                          "gomp_barrier_wait",
                                          "gomp_team_barrier_wait",
                                          "__kmp_barrier",
                                          "__kmp_fork_barrier",
                                          "__kmp_join_barrier" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (function, prefixes[i]))
      return TRUE;
  return FALSE;
}

static guint8 *
mark_waiting_stacks (const StrataSites *sites)
{
  guint32 n_functions = strata_paths_get_n_functions (sites->paths), n_nodes = strata_paths_get_n_nodes (sites->paths);
  g_autofree guint8 *functions = g_new0 (guint8, n_functions + 1), *nodes = g_new0 (guint8, n_nodes + 1);
  guint8 *stacks = g_new0 (guint8, sites->profile->stacks.len);

  for (guint32 function = 0; function < n_functions; function++)
    functions[function] = is_runtime_wait (strata_paths_get_function_name (sites->paths, function));
  for (guint32 node = 1; node < n_nodes; node++)
    nodes[node] = nodes[strata_paths_get_parent (sites->paths, node)]
                  || functions[strata_paths_get_function (sites->paths, node)];
  for (guint32 stack = 0; stack < sites->profile->stacks.len; stack++)
    stacks[stack] = nodes[strata_paths_get_node (sites->paths, stack)];
  return stacks;
}

static void
check_runtime_waits (StrataRuleContext *context, const StrataMetric *metric, double ns, const guint8 *waiting)
{
  StrataGrouping grouping = { STRATA_KIND_BIT (metric->kind), STRATA_FIELD_STACK,
                              .n_keys = context->profile->stacks.len };
  g_autoptr (StrataTotals) totals = strata_rule_context_compute_totals (context, &grouping);
  const gint64 *sums = totals != NULL ? totals->sums[strata_profile_get_metric_index (context->profile, metric)] : NULL;
  double waited = 0, all = 0;

  for (guint stack = 0; sums != NULL && stack < totals->n_keys; stack++)
    {
      waited += waiting[stack] ? ns * (double) sums[stack] : 0;
      all += ns * (double) sums[stack];
    }

  if (!strata_time_is_representable (waited) || !strata_time_is_representable (all))
    return;

  gint64 time = (gint64) waited;
  if (waited < all / 5 || !strata_rule_context_is_significant (context, time, 10))
    return;

  const char *sentence = strata_rule_context_printf (
      context, _ ("%s, %s of all %s, went to MPI calls or to waiting in the OpenMP runtime."),
      strata_rule_context_format (context, STRATA_UNIT_NS, time),
      strata_rule_context_format_share (context, time, (gint64) all), strata_metric_get_phrase (metric));
  strata_rule_context_add (context,
                           (StrataFinding){ "runtime-waits", NULL, sentence,
                                            _ ("Much of this is usually waiting for the slowest rank or thread."), time,
                                            &strata_bottom_up_view });
}

/* Two keys for each thread: its work, and then its waiting. */
static void
split_threads (StrataBatch *batch, gint64 *keys, gpointer waiting_stacks)
{
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = 2 * threads[i] + ((const guint8 *) waiting_stacks)[stacks[i]];
}

/* Ranks run one program, so their threads form teams across processes. Other processes have little in common. */
static void
check_teams (StrataRuleContext *context, const StrataMetric *metric, double ns, guint8 *waiting)
{
  const StrataProfile *profile = context->profile;
  double all = 0;
  StrataGrouping grouping = { STRATA_KIND_BIT (metric->kind), STRATA_FIELD_THREAD, split_threads, waiting,
                              2 * profile->threads->len };
  g_autoptr (StrataTotals) totals = strata_rule_context_compute_totals (context, &grouping);
  g_autoptr (GArray) teams = g_array_new (FALSE, TRUE, sizeof (Team));
  g_auto (StrataInterner) team_ids = { 0 };
  gboolean of_ranks = metric->kind == STRATA_KIND_VALUE;
  const char *const *functions =
      totals != NULL ? strata_get_start_functions (context->profile, context->cancellable, &context->error) : NULL;

  for (guint i = 0; functions != NULL && i < profile->threads->len; i++)
    {
      double time = ns * (double) strata_totals_get_sum (totals, metric->id, 2 * i);

      all += time;
      if (functions[i] == NULL || !(totals->used[2 * i] || totals->used[2 * i + 1]))
        continue;

      guint32 id = strata_interner_add (&team_ids, of_ranks ? 0 : strata_profile_get_thread (profile, i)->process,
                                        g_str_hash (functions[i]));
      Team *team = &g_array_index (g_array_set_size (teams, team_ids.len), Team, id);

      *team = (Team){ functions[i], team->n_threads + 1, time >= team->max_time ? i : team->busiest,
                      MAX (time, team->max_time), team->total_time + time };
    }
  for (guint i = 0; i < teams->len; i++)
    check_team (context, &g_array_index (teams, Team, i), of_ranks, all);
}

void
strata_find_imbalance (StrataRuleContext *context)
{
  double ns;
  const StrataMetric *metric = strata_profile_find_cpu_metric (context->profile, &ns);

  if (metric == NULL || !strata_rule_context_load_paths (context))
    return;

  StrataSites sites = strata_sites_for (context->query, STRATA_ALL_KINDS);
  g_autofree guint8 *waiting = mark_waiting_stacks (&sites);
  check_runtime_waits (context, metric, ns, waiting);
  if (context->profile->threads->len > 1 && !strata_profile_has_costly_threads (context->profile))
    check_teams (context, metric, ns, waiting);
}
