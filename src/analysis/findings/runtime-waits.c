#include "analysis/findings/runtime-waits.h"

#include "analysis/findings/cpu-time.h"
#include "analysis/findings/rules.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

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

/* libgomp has no symbols for its own functions. Nearly all the time in them is spinning. */
static gboolean
is_unnamed_in_openmp (const StrataSites *sites, guint32 node)
{
  guint32 function = strata_paths_get_function (sites->paths, node),
          object = strata_paths_get_function_object (sites->paths, function);

  return object != STRATA_NONE && strata_object_is_openmp (strata_profile_get_object (sites->profile, object))
         && !strata_paths_function_has_symbol (sites->paths, function);
}

guint8 *
strata_mark_runtime_waits (const StrataSites *sites)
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
    {
      guint32 node = strata_paths_get_node (sites->paths, stack);

      stacks[stack] = nodes[node] || (node != STRATA_ROOT_NODE && is_unnamed_in_openmp (sites, node));
    }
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
                                            &strata_bottom_up_view, .elapsed = STRATA_NOT_RECORDED });
}

void
strata_find_runtime_waits (StrataRuleContext *context)
{
  double ns;
  const StrataMetric *metric = strata_profile_find_cpu_metric (context->profile, &ns);

  if (metric == NULL || !strata_rule_context_load_paths (context))
    return;

  StrataSites sites = strata_sites_for (context->query, STRATA_ALL_KINDS);
  g_autofree guint8 *waiting = strata_mark_runtime_waits (&sites);
  check_runtime_waits (context, metric, ns, waiting);
}
