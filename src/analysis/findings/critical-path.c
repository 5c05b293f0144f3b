/* Says what the run waited on: a chain of jobs, the slowest stages, or a function that threads take turns in. */
#include "analysis/findings/rules.h"
#include "analysis/findings/table-cells.h"
#include "analysis/views/list.h"
#include "analysis/waits/blocked-time.h"
#include "analysis/waits/job-names.h"
#include "analysis/waits/main-doings.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

/* A process that the path enters more often is a partner in a conversation, and no job. */
#define MOST_VISITS_OF_JOB 10
#define JOBS_NAMED 5
#define MANY_HANDOVERS 8

/* A process's or a thread's part of the path. */
typedef struct
{
  gint64 time;
  guint32 id;
  guint n_visits;
  guint32 first_step;
} Part;

static void
add_finding (StrataRuleContext *context, const char *subject, const char *sentence, const char *advice, gint64 time,
             const StrataView *view)
{
  strata_rule_context_add (context,
                           (StrataFinding){ "critical-path", subject, sentence, advice, time, view,
                                            STRATA_CRITICAL_PATH_FILTER, _ ("Critical Path"), .elapsed = time });
}

static const char *
format_share_of_run (StrataRuleContext *context, gint64 time)
{
  return strata_rule_context_format_share (context, time, strata_rule_context_get_elapsed (context));
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (((const Part *) a)->time < ((const Part *) b)->time) - (((const Part *) a)->time > ((const Part *) b)->time);
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer unused)
{
  return (((const Part *) a)->first_step > ((const Part *) b)->first_step)
         - (((const Part *) a)->first_step < ((const Part *) b)->first_step);
}

/* Returns Part, the longest first. */
static GArray *
list_parts (const StrataRuleContext *context, gboolean by_process)
{
  const StrataCriticalPath *path = context->path->path;
  GArray *parts = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Part)),
                                    (by_process ? context->profile->processes : context->profile->threads)->len);
  guint32 previous = STRATA_NONE;

  for (guint i = 0; i < path->n_steps; i++)
    {
      guint32 id = by_process ? strata_profile_get_thread (context->profile, path->steps[i].thread)->process
                              : path->steps[i].thread;
      Part *part = &g_array_index (parts, Part, id);

      *part = (Part){ part->time + strata_step_sums_get_time (&context->path->steps[i]), id,
                      part->n_visits + (id != previous), part->n_visits > 0 ? part->first_step : i };
      previous = id;
    }
  g_array_sort (parts, compare_times);
  return parts;
}

static const char *
name_job (StrataRuleContext *context, const Part *job)
{
  const StrataProcess *process = strata_profile_get_process (context->profile, job->id);
  const StrataThread *thread =
      strata_profile_get_thread (context->profile, context->path->path->steps[job->first_step].thread);
  gboolean has_own_name =
      thread->tid == process->pid && thread->name != NULL && !g_str_has_prefix (process->name, thread->name);
  g_autofree char *name = g_strjoin (" ", has_own_name ? thread->name : process->name,
                                     strata_get_job_files (context->profile)[job->id], NULL);

  return strata_rule_context_printf (context, "%s (%s)", name,
                                     strata_rule_context_format (context, STRATA_UNIT_NS, job->time));
}

/* With every CPU in use, a job mostly follows the one whose place it takes. */
static gboolean
are_cpus_busy (StrataRuleContext *context, double *n_busy)
{
  const char *n_cpus = strata_profile_find_fact (context->profile, 0, "cpus");
  g_autoptr (StrataQuery) unfiltered = strata_query_new (context->profile, NULL, context->range, NULL, NULL, NULL);
  g_autoptr (StrataTable) all = strata_sum_all_events (unfiltered, context->cancellable, &context->error);

  *n_busy = all != NULL ? (double) strata_table_get_number (all, "totalcpu", STRATA_TOTAL_ROW)
                              / (double) MAX (strata_rule_context_get_elapsed (context), 1)
                        : 0;
  return n_cpus != NULL && *n_busy >= 0.8 * g_ascii_strtod (n_cpus, NULL);
}

static void
report_chain (StrataRuleContext *context, GArray *jobs, gint64 time)
{
  gboolean is_short = jobs->len <= JOBS_NAMED;
  g_autoptr (GString) names = g_string_new (NULL);
  double n_busy;
  gboolean is_full = are_cpus_busy (context, &n_busy);

  if (is_short)
    g_array_sort_with_data (jobs, compare_starts, NULL);
  for (guint i = 0; i < (is_short ? jobs->len : 3); i++)
    g_string_append_printf (names, "%s%s",
                            i == 0     ? ""
                            : is_short ? " → "
                                       : ", ",
                            name_job (context, &g_array_index (jobs, Part, i)));

  const char *sentence = strata_rule_context_printf (
      context,
      is_short ? _ ("The run waited %s, %s of its time, on a chain of %u jobs: %s. On average %.1f CPUs were busy.")
               : _ ("The run waited %s, %s of its time, on a chain of %u jobs. The longest are %s. On average %.1f "
                    "CPUs were busy."),
      strata_rule_context_format (context, STRATA_UNIT_NS, time), format_share_of_run (context, time), jobs->len,
      names->str, n_busy);
  add_finding (
      context, "jobs", sentence,
      is_full
          ? _ ("That is nearly all of them, so jobs mostly waited for their turn: only less work or more CPUs will "
               "help much.")
          : _ ("Shorten these jobs, split them, or let them start sooner. Faster jobs off this chain gain nothing."),
      time, &strata_critical_path_view);
}

static gboolean
check_chain (StrataRuleContext *context)
{
  g_autoptr (GArray) jobs = list_parts (context, TRUE);
  gint64 time = 0, longest = 0;
  guint n_jobs = 0;

  for (guint i = 0; i < jobs->len; i++)
    {
      Part job = g_array_index (jobs, Part, i);

      if (job.n_visits > MOST_VISITS_OF_JOB || job.time <= longest / 6)
        continue;
      g_array_index (jobs, Part, n_jobs++) = job;
      longest = MAX (longest, job.time);
      time += job.time;
    }
  if (longest > time / 5 * 4 || !strata_rule_context_is_significant (context, time, 50))
    return FALSE;
  report_chain (context, g_array_set_size (jobs, n_jobs), time);
  return TRUE;
}

/* Waiting for a CPU is no function's doing. */
static gint64
get_own_time (const StrataTotals *by_stack, guint32 stack)
{
  return strata_totals_get_sum (by_stack, "total", stack) - strata_totals_get_sum (by_stack, "wait", stack);
}

/* The function in which the path spent most of its time, on @thread or with STRATA_NONE on all. */
static StrataMainDoing
find_main_function (StrataRuleContext *context, const StrataSites *sites, guint32 thread)
{
  StrataGrouping grouping = { STRATA_CLOCK_KINDS, STRATA_FIELD_STACK, .n_keys = context->profile->stacks.len };
  const char *filter =
      thread != STRATA_NONE ? strata_rule_context_printf (context, "THREAD_INDEX == %u", thread) : NULL;
  g_autoptr (StrataQuery) query =
      strata_query_narrow (context->path->query, filter, context->cancellable, &context->error);
  g_autoptr (StrataTotals) on_path =
      query != NULL ? strata_totals_compute (query, &grouping, context->cancellable, &context->error) : NULL;
  g_auto (StrataDoingTally) tally = { 0 };

  for (guint32 stack = 1; on_path != NULL && stack < grouping.n_keys; stack++)
    if (on_path->used[stack])
      strata_doing_tally_add (&tally, 0, stack, get_own_time (on_path, stack));

  g_autofree StrataMainDoing *doing = strata_doing_tally_finish (&tally, sites, NULL, 1);
  return *doing;
}

/* The time of the function of @doing, on the path and off it. */
static gint64
sum_in_all_threads (StrataRuleContext *context, const StrataSites *sites, const StrataMainDoing *doing)
{
  StrataGrouping grouping = { STRATA_CLOCK_KINDS, STRATA_FIELD_STACK, .n_keys = context->profile->stacks.len };
  g_autoptr (StrataTotals) all = strata_rule_context_compute_totals (context, &grouping);
  guint64 function = strata_sites_get_doing_key (sites, doing->stack);
  gint64 sum = 0;

  for (guint32 stack = 1; all != NULL && stack < grouping.n_keys; stack++)
    if (all->used[stack] && strata_sites_get_doing_key (sites, stack) == function)
      sum += get_own_time (all, stack);
  return sum;
}

/* Waiting once for a thread's end, or for the word to stop, makes it no stage. */
static gboolean
is_handover (const StrataBlockedCell *cell)
{
  return cell->n_waits >= MANY_HANDOVERS && cell->reason != STRATA_AWAITS_CHILD && cell->reason != STRATA_AWAITS_THREAD;
}

static gboolean
is_on_pipe (const StrataBlockedCell *cell)
{
  return cell->reason == STRATA_AWAITS_PIPE;
}

/* Whether others waited that much of the run for @thread, in the waits that count. */
static gboolean
holds_up_others (StrataRuleContext *context, guint32 thread, gboolean (*counts) (const StrataBlockedCell *cell),
                 guint percent)
{
  const GArray *cells = strata_rule_context_get_blocked_time (context);
  gint64 time = 0;

  for (guint i = 0; cells != NULL && i < cells->len; i++)
    {
      const StrataBlockedCell *cell = &g_array_index (cells, StrataBlockedCell, i);

      if (cell->waker == thread && counts (cell))
        time += cell->time;
    }
  return strata_rule_context_is_significant (context, time, percent);
}

static void
report_stage (StrataRuleContext *context, const StrataSites *sites, const Part *stage)
{
  const StrataThread *thread = strata_profile_get_thread (context->profile, stage->id);
  StrataMainDoing doing = find_main_function (context, sites, stage->id);
  const char *label = strata_profile_get_thread_label (context->profile, stage->id);
  const char *where =
      thread->tid == strata_profile_get_process (context->profile, thread->process)->pid
          ? label
          : strata_rule_context_printf (context, _ ("%s in %s"), label,
                                        strata_profile_get_process_label (context->profile, thread->process));

  add_finding (
      context, thread->name,
      strata_rule_context_printf (
          context, _ ("The run waited %s, %s of its time, on one stage: %s, most of all in %s."),
          strata_rule_context_format (context, STRATA_UNIT_NS, stage->time), format_share_of_run (context, stage->time),
          where,
          strata_rule_context_take (
              context, strata_sites_describe (sites, doing.stack != STRATA_NONE ? doing.stack : STRATA_EMPTY_STACK))),
      _ ("Speed up this stage, or run several of it. The others wait for it, so making them faster gains nothing."),
      stage->time, &strata_functions_view);
}

/* A stage that needs all of its input, as sort does, is the slowest at first, and a later one after it. */
static gboolean
check_several_stages (StrataRuleContext *context, const GArray *threads)
{
  g_autoptr (GString) names = g_string_new (NULL);
  gint64 time = 0;
  guint n_stages = 0;

  for (guint i = 0; i < threads->len; i++)
    {
      const Part *stage = &g_array_index (threads, Part, i);

      if (!strata_rule_context_is_significant (context, stage->time, 20))
        break;
      if (!holds_up_others (context, stage->id, is_on_pipe, 15))
        continue;
      g_string_append_printf (names, "%s%s %s", n_stages++ > 0 ? "; " : "",
                              strata_profile_get_thread_label (context->profile, stage->id),
                              strata_rule_context_format (context, STRATA_UNIT_NS, stage->time));
      time += stage->time;
    }
  if (n_stages < 2 || !strata_rule_context_is_significant (context, time, 60))
    return FALSE;
  add_finding (context, "stages",
               strata_rule_context_printf (context, _ ("The run waited %s, %s of its time, on %u stages in turn: %s."),
                                           strata_rule_context_format (context, STRATA_UNIT_NS, time),
                                           format_share_of_run (context, time), n_stages, names->str),
               _ ("Each holds up the others for a part of the run, so speeding up any of them helps. So does letting "
                  "them work at the same time."),
               time, &strata_threads_view);
  return TRUE;
}

/* Where all threads run a function side by side, the path has only one's share of it. */
static void
check_function (StrataRuleContext *context, const StrataSites *sites, const GArray *threads)
{
  const Part *busiest = &g_array_index (threads, Part, 0);

  if (busiest->n_visits < MANY_HANDOVERS)
    return;

  StrataMainDoing doing = find_main_function (context, sites, STRATA_NONE);
  if (doing.stack == STRATA_NONE || doing.time < doing.all / 5 * 2
      || !strata_rule_context_is_significant (context, doing.time, 20)
      || doing.time < sum_in_all_threads (context, sites, &doing) / 5 * 4)
    return;

  const char *function = strata_rule_context_take (context, strata_sites_describe (sites, doing.stack));
  guint32 site = strata_sites_find (sites, doing.stack);
  add_finding (context, site != STRATA_ROOT_NODE ? strata_sites_get_function (sites, site) : NULL,
               strata_rule_context_printf (
                   context, _ ("The run waited %s, %s of its time, on %s in %s, which runs in one thread at a time."),
                   strata_rule_context_format (context, STRATA_UNIT_NS, doing.time),
                   format_share_of_run (context, doing.time), function,
                   strata_profile_get_process_label (
                       context->profile, strata_profile_get_thread (context->profile, busiest->id)->process)),
               _ ("Make it faster, or let threads run it side by side. More threads gain nothing until then."),
               doing.time, &strata_functions_view);
}

void
strata_find_critical_path (StrataRuleContext *context)
{
  const char *filter = strata_query_get_expression (context->query);

  /* Another filter can make any part of the path look like most of it, and even this one hides who is held up. */
  if (context->path == NULL || context->profile->threads->len < 2
      || (*filter != '\0' && !g_str_equal (filter, STRATA_CRITICAL_PATH_FILTER)) || check_chain (context)
      || *filter != '\0')
    return;

  StrataSites sites = strata_sites_for (context->query, STRATA_CLOCK_KINDS);
  g_autoptr (GArray) threads = list_parts (context, FALSE);
  const Part *busiest = &g_array_index (threads, Part, 0);
  if (strata_rule_context_is_significant (context, busiest->time, 60)
      && holds_up_others (context, busiest->id, is_handover, 30))
    report_stage (context, &sites, busiest);
  else if (!check_several_stages (context, threads) && context->error == NULL)
    check_function (context, &sites, threads);
}
