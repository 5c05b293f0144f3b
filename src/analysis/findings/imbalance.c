/* Finds threads or ranks that do the same job but not the same amount of it. */
#include "analysis/code/counted-threads.h"
#include "analysis/findings/cpu-time.h"
#include "analysis/findings/rules.h"
#include "analysis/findings/runtime-waits.h"
#include "analysis/grouping/start-functions.h"
#include "analysis/query/call-sites.h"
#include "analysis/views/list.h"
#include "analysis/waits/blocked-time.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

/* A team matters if it does a quarter of the work. */
#define MOST_REGIONS 4

/* What a stack's CPU time counts as. The costly OpenMP regions follow. */
enum
{
  PART_WORK,
  PART_WAITING,
  PART_REGION,
  N_PARTS = PART_REGION + MOST_REGIONS
};

typedef struct
{
  const StrataMetric *metric;
  double ns;     /* in one unit of it */
  guint8 *parts; /* by stack */
  const char *regions[MOST_REGIONS];
  StrataTotals *totals; /* by thread, and then by part */
  double all;           /* the work of all threads */
} Work;

G_STATIC_ASSERT (PART_WAITING == TRUE);

/* Threads that have the same start function or run the same OpenMP region, and so do the same job. */
typedef struct
{
  const char *function;
  guint n_threads;
  guint busiest;
  double max_time;
  double total_time;
} Team;

/* Returns by how much the busiest member exceeds the mean, or 0 if that does not matter. */
static gint64
find_excess (StrataRuleContext *context, const Team *team, double all)
{
  double mean = team->total_time / MAX (team->n_threads, 1);

  if (!strata_time_is_representable (team->max_time) || !strata_time_is_representable (team->max_time - mean))
    return 0;

  gint64 excess = (gint64) (team->max_time - mean);
  const StrataProfile *profile = context->profile;
  gint64 tick = strata_profile_get_process_of_thread (profile, team->busiest)->tick;

  if (team->n_threads < 2 || team->max_time < 1.5 * mean || team->total_time < all / 4 || excess < 10 * tick
      || !strata_rule_context_is_significant (context, excess, 10))
    return 0;
  return excess;
}

static void
check_team (StrataRuleContext *context, const Team *team, gboolean of_ranks, double all)
{
  gint64 excess = find_excess (context, team, all);

  if (excess == 0)
    return;

  const char *sentence = strata_rule_context_printf (
      context, _ ("%s worked for %s, %.1f times the average of the %s threads that run “%s”."),
      strata_profile_get_thread_label (context->profile, team->busiest),
      strata_rule_context_format (context, STRATA_UNIT_NS, (gint64) team->max_time),
      team->max_time * team->n_threads / team->total_time,
      strata_rule_context_format (context, STRATA_UNIT_COUNT, team->n_threads), team->function);

  strata_rule_context_add (
      context, (StrataFinding){ "imbalance", team->function, sentence,
                                of_ranks ? _ ("Divide the work more evenly among the ranks.")
                                         : _ ("Hand out the work in smaller pieces, as threads become free."),
                                excess, &strata_threads_view, .elapsed = excess });
}

/* Compilers turn the body of a region into a function of its own. Returns the outermost one's for each node. */
static guint32 *
find_regions (const StrataSites *sites)
{
  guint32 n_nodes = strata_paths_get_n_nodes (sites->paths), *regions = g_new (guint32, n_nodes + 1);

  regions[STRATA_ROOT_NODE] = STRATA_NONE;
  for (guint32 node = 1; node < n_nodes; node++)
    {
      const char *name = strata_sites_get_function (sites, node);

      regions[node] = regions[strata_paths_get_parent (sites->paths, node)];
      if (regions[node] == STRATA_NONE
          && (strstr (name, "._omp_fn.") != NULL || strstr (name, ".omp_outlined") != NULL))
        regions[node] = strata_paths_get_function (sites->paths, node);
    }
  return regions;
}

static void
mark_regions (StrataRuleContext *context, const StrataSites *sites, Work *work)
{
  StrataGrouping grouping = { STRATA_KIND_BIT (work->metric->kind), STRATA_FIELD_STACK,
                              .n_keys = context->profile->stacks.len };
  g_autoptr (StrataTotals) totals = strata_rule_context_compute_totals (context, &grouping);
  g_autofree guint32 *regions = find_regions (sites);
  g_autofree double *times = g_new0 (double, strata_paths_get_n_functions (sites->paths) + 1);
  double all = 0;

  for (guint32 stack = 0; totals != NULL && stack < grouping.n_keys; stack++)
    {
      guint32 region = regions[strata_paths_get_node (sites->paths, stack)];
      double time =
          work->parts[stack] == PART_WORK ? (double) strata_totals_get_sum (totals, work->metric->id, stack) : 0;

      all += time;
      if (region != STRATA_NONE)
        times[region] += time;
    }
  for (guint32 function = 0, n = 0; function < strata_paths_get_n_functions (sites->paths) && n < MOST_REGIONS;
       function++)
    {
      if (times[function] <= all / MOST_REGIONS)
        continue;
      for (guint32 stack = 0; stack < grouping.n_keys; stack++)
        if (work->parts[stack] == PART_WORK && regions[strata_paths_get_node (sites->paths, stack)] == function)
          work->parts[stack] = PART_REGION + n;
      work->regions[n++] = strata_paths_get_function_name (sites->paths, function);
    }
}

static void
split_threads (StrataBatch *batch, gint64 *keys, gpointer parts)
{
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = N_PARTS * threads[i] + ((const guint8 *) parts)[stacks[i]];
}

static double
get_time (const Work *work, guint thread, guint part)
{
  return work->ns * (double) strata_totals_get_sum (work->totals, work->metric->id, N_PARTS * thread + part);
}

static double
get_work (const Work *work, guint thread)
{
  double time = 0;

  for (guint part = 0; part < N_PARTS; part++)
    time += part != PART_WAITING ? get_time (work, thread, part) : 0;
  return time;
}

static gboolean
has_part_from (const Work *work, guint thread, guint first)
{
  for (guint part = first; part < N_PARTS; part++)
    if (work->totals->used[N_PARTS * thread + part])
      return TRUE;
  return FALSE;
}

static void
add_member (GArray *teams, guint id, const char *function, guint thread, double time)
{
  Team *team = &g_array_index (g_array_set_size (teams, MAX (teams->len, id + 1)), Team, id);

  *team = (Team){ function, team->n_threads + 1, time >= team->max_time ? thread : team->busiest,
                  MAX (time, team->max_time), team->total_time + time };
}

/* The thread that opens a region has another start function than the others that run it. */
static void
check_regions (StrataRuleContext *context, const Work *work)
{
  g_autoptr (GArray) teams = g_array_new (FALSE, TRUE, sizeof (Team));

  for (guint thread = 0; thread < context->profile->threads->len; thread++)
    for (guint n = 0; n < MOST_REGIONS && work->regions[n] != NULL && has_part_from (work, thread, PART_WAITING); n++)
      add_member (teams, MOST_REGIONS * strata_profile_get_thread (context->profile, thread)->process + n,
                  work->regions[n], thread, get_time (work, thread, PART_REGION + n));
  for (guint i = 0; i < teams->len; i++)
    check_team (context, &g_array_index (teams, Team, i), FALSE, work->all);
}

/* Returns, for each thread, how long it waited for something to do, as opposed to waiting for its team. */
static gint64 *
sum_parked_times (StrataRuleContext *context)
{
  const GArray *cells = strata_rule_context_get_blocked_time (context);
  gint64 *times = g_new0 (gint64, context->profile->threads->len);

  for (guint i = 0; cells != NULL && i < cells->len; i++)
    {
      const StrataBlockedCell *cell = &g_array_index (cells, StrataBlockedCell, i);

      if (!strata_wait_reason_is_lock (cell->reason) && cell->reason != STRATA_AWAITS_BARRIER
          && cell->reason != STRATA_AWAITS_OPENMP)
        times[cell->thread] += cell->time;
    }
  return times;
}

/* In a job that Strata recorded, a rank is all of its threads and processes, such as a script around its program. */
static void
check_ranks (StrataRuleContext *context, const Work *work)
{
  StrataProfile *profile = context->profile;
  const guint32 *leaders = strata_profile_get_leading_threads (profile);
  g_autoptr (GArray) teams = g_array_new (FALSE, TRUE, sizeof (Team));
  g_autofree double *times = g_new0 (double, profile->threads->len);
  g_autofree guint8 *counts = g_new0 (guint8, profile->threads->len);

  for (guint i = 0; i < profile->threads->len; i++)
    {
      times[leaders[i]] += get_work (work, i);
      counts[leaders[i]] |= has_part_from (work, i, PART_WORK);
    }
  for (guint i = 0; i < profile->threads->len; i++)
    {
      const StrataProcess *process = strata_profile_get_process_of_thread (profile, i);

      if (counts[i] && process->is_in_rank)
        add_member (teams, process->run, NULL, i, times[i]);
    }
  for (guint run = 0; run < teams->len; run++)
    {
      const Team *team = &g_array_index (teams, Team, run);
      gint64 excess = find_excess (context, team, work->all);

      if (excess == 0)
        continue;

      const char *sentence = strata_rule_context_printf (
          context, _ ("Rank %u worked for %s outside MPI calls, %.1f times the average of the %s ranks."),
          strata_profile_get_process_of_thread (profile, team->busiest)->rank,
          strata_rule_context_format (context, STRATA_UNIT_NS, (gint64) team->max_time),
          team->max_time * team->n_threads / team->total_time,
          strata_rule_context_format (context, STRATA_UNIT_COUNT, team->n_threads));
      strata_rule_context_add (context, (StrataFinding){ "imbalance", NULL, sentence,
                                                         _ ("Divide the work more evenly among the ranks."), excess,
                                                         &strata_imbalance_view, .elapsed = excess });
    }
}

/* The ranks in a database run one program, so their threads form teams across processes. Other processes
 * have little in common. */
static void
check_start_functions (StrataRuleContext *context, const Work *work)
{
  const StrataProfile *profile = context->profile;
  g_autoptr (GArray) teams = g_array_new (FALSE, TRUE, sizeof (Team));
  g_auto (StrataInterner) team_ids = { 0 };
  gboolean of_ranks = work->metric->kind == STRATA_KIND_VALUE;
  g_autofree gint64 *parked = sum_parked_times (context);
  const char *const *functions =
      context->error == NULL ? strata_get_start_functions (context->profile, context->cancellable, &context->error)
                             : NULL;

  for (guint i = 0; functions != NULL && i < profile->threads->len; i++)
    {
      double time = get_work (work, i);

      /* Go's threads are no team: its runtime starts and parks them as it sees fit. */
      if (functions[i] == NULL || !has_part_from (work, i, PART_WORK) || g_str_has_prefix (functions[i], "runtime.")
          || time < (double) parked[i] / 50 || strata_profile_is_launcher_thread (profile, i))
        continue;
      add_member (teams,
                  strata_interner_add (&team_ids, of_ranks ? 0 : strata_profile_get_thread (profile, i)->process,
                                       g_str_hash (functions[i])),
                  functions[i], i, time);
    }
  for (guint i = 0; i < teams->len; i++)
    check_team (context, &g_array_index (teams, Team, i), of_ranks, work->all);
}

void
strata_find_imbalance (StrataRuleContext *context)
{
  Work work = { 0 };

  work.metric = strata_profile_find_cpu_metric (context->profile, &work.ns);
  if (work.metric == NULL || context->profile->threads->len < 2 || strata_profile_has_costly_threads (context->profile)
      || !strata_rule_context_load_paths (context))
    return;

  StrataSites sites = strata_sites_for (context->query, STRATA_ALL_KINDS);
  g_autofree guint8 *parts = work.parts = strata_mark_runtime_waits (&sites);
  if (work.metric->kind != STRATA_KIND_VALUE)
    mark_regions (context, &sites, &work);

  StrataGrouping grouping = { STRATA_KIND_BIT (work.metric->kind), STRATA_FIELD_THREAD, split_threads, parts,
                              N_PARTS * context->profile->threads->len };
  g_autoptr (StrataTotals) totals = work.totals = strata_rule_context_compute_totals (context, &grouping);
  if (totals == NULL)
    return;
  for (guint thread = 0; thread < context->profile->threads->len; thread++)
    work.all += get_work (&work, thread);
  check_regions (context, &work);
  if (!strata_rule_context_has_found (context, "imbalance"))
    check_start_functions (context, &work);
  check_ranks (context, &work);
}
