/* Finds a function that takes much of the CPU time, or of what was counted instead, and the callers through which it is
 * mostly reached. */
#include "analysis/findings/cpu-time.h"
#include "analysis/findings/rules.h"
#include "analysis/query/call-sites.h"
#include "analysis/views/list.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

#define DOMINANT_PERCENT 40
#define MIN_TICKS 20
#define MIN_SAMPLES 50
#define CALLERS_SHOWN 3

typedef struct
{
  gint64 time;
  gint64 top_stack_time; /* of the costliest stack that ends in the function */
  guint32 node;          /* of that stack */
} Cost;

static const char *
describe_callers (StrataRuleContext *context, const StrataSites *sites, guint32 node)
{
  GString *path = g_string_new (NULL);
  guint32 previous = strata_paths_get_function (sites->paths, node);

  for (guint n_shown = 0; node != STRATA_ROOT_NODE && n_shown < CALLERS_SHOWN;
       node = strata_paths_get_parent (sites->paths, node))
    {
      guint32 function = strata_paths_get_function (sites->paths, node);
      const char *name = strata_sites_get_function (sites, node);

      if (function == previous || !strata_sites_is_telling (sites, node))
        continue;
      g_string_append_printf (path, "%s%s", n_shown++ > 0 ? STRATA_CALLED_FROM : "", name);
      previous = function;
    }
  return strata_rule_context_take (context, g_string_free (path, FALSE));
}

/* @time and @all are in @unit. */
static void
report_hot_path (StrataRuleContext *context, const StrataSites *sites, const StrataMetric *metric, guint32 node,
                 StrataUnit unit, gint64 time, gint64 all)
{
  const char *function = strata_sites_get_function (sites, node), *callers = describe_callers (context, sites, node);
  const char *duration = strata_rule_context_format (context, unit, time);
  const char *share = strata_rule_context_format_share (context, time, all);
  g_autofree char *unique = strata_paths_dup_unique_name (sites->paths, strata_paths_get_function (sites->paths, node));
  g_autofree char *quoted = strata_text_quote (unique);
  const char *sentence =
      *callers != '\0'
          ? strata_rule_context_printf (context, _ ("“%s” itself takes %s, %s of all %s, most often called from %s."),
                                        function, duration, share, strata_metric_get_phrase (metric), callers)
          : strata_rule_context_printf (context, _ ("“%s” itself takes %s, %s of all %s."), function, duration, share,
                                        strata_metric_get_phrase (metric));

  strata_rule_context_add (
      context,
      (StrataFinding){ "hot-path", function, sentence, _ ("Make it faster, or call it less often."),
                       unit == STRATA_UNIT_NS ? time : STRATA_NOT_RECORDED, &strata_lines_view,
                       strata_rule_context_printf (context, "ENDS_WITH(%s)", quoted),
                       strata_rule_context_printf (context, _ ("In %s itself"), function), .metric = metric->id });
}

/* Time in the recorder is not the program's own, even where the views count it with the traced call. */
static gboolean
is_recorder_overhead (const StrataSites *sites, guint32 stack, guint32 node)
{
  guint32 frame = strata_profile_get_stack_frame (sites->profile, stack);
  guint32 object = strata_profile_get_frame (sites->profile, frame)->object;

  return strata_profile_is_collector (sites->profile, object) && strata_paths_get_frame (sites->paths, node) != frame;
}

/* Returns the costliest function's cost, and sets *@all to the sum of all. */
static Cost
find_costliest (const StrataSites *sites, const gint64 *by_stack, gint64 *all)
{
  g_autofree Cost *costs = g_new0 (Cost, strata_paths_get_n_functions (sites->paths) + 1);
  Cost costliest = { 0 };

  *all = by_stack[STRATA_EMPTY_STACK];
  for (guint32 stack = 1; stack < sites->profile->stacks.len; stack++)
    {
      guint32 node = strata_paths_get_node (sites->paths, stack);

      *all += by_stack[stack];
      if (by_stack[stack] <= 0 || node == STRATA_ROOT_NODE || is_recorder_overhead (sites, stack, node))
        continue;

      /* The user can do nothing about <Unknown> or <Not sampled>, and they must not hide a function that is hot. */
      guint32 function = strata_paths_get_function (sites->paths, node);
      if (strata_paths_get_function_object (sites->paths, function) == STRATA_NONE)
        continue;

      Cost *cost = &costs[function];
      *cost = (Cost){ cost->time + by_stack[stack], MAX (cost->top_stack_time, by_stack[stack]),
                      by_stack[stack] > cost->top_stack_time ? node : cost->node };
      if (cost->time >= costliest.time)
        costliest = *cost;
    }
  return costliest;
}

/* The first event that perf counted, or the count of folded stacks. */
static const StrataMetric *
find_counted_metric (const StrataProfile *profile)
{
  for (guint i = 0; i < profile->metrics->len; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (profile, i);

      if (strata_kinds[metric->kind].has_own_metrics && metric->unit == STRATA_UNIT_COUNT && metric->scale == 0)
        return metric;
    }
  return NULL;
}

void
strata_find_hot_path (StrataRuleContext *context)
{
  StrataProfile *profile = context->profile;
  double ns;
  const StrataMetric *cpu = strata_profile_find_cpu_metric (profile, &ns);
  const StrataMetric *metric = cpu != NULL ? cpu : find_counted_metric (profile);

  if (metric == NULL)
    return;

  StrataGrouping grouping = { STRATA_KIND_BIT (metric->kind), STRATA_FIELD_STACK, .n_keys = profile->stacks.len };
  g_autoptr (StrataTotals) totals = strata_rule_context_compute_totals (context, &grouping);
  const gint64 *by_stack = totals != NULL ? totals->sums[strata_profile_get_metric_index (profile, metric)] : NULL;
  if (by_stack == NULL || !strata_rule_context_load_paths (context))
    return;

  StrataSites sites = strata_sites_for (context->query, STRATA_ALL_KINDS);
  gint64 all;
  Cost cost = find_costliest (&sites, by_stack, &all);
  if (cpu == NULL)
    {
      gboolean has_enough = metric->kind != STRATA_KIND_COUNTER
                            || strata_events_count (strata_profile_find_events (profile, metric->kind)) >= MIN_SAMPLES;

      if (has_enough && cost.time >= MIN_TICKS && (double) cost.time >= (double) all / 100 * DOMINANT_PERCENT
          && strata_sites_is_telling (&sites, cost.node))
        report_hot_path (context, &sites, metric, cost.node, STRATA_UNIT_COUNT, cost.time, all);
      return;
    }
  if (!strata_time_is_representable (ns * (double) cost.time) || !strata_time_is_representable (ns * (double) all))
    return;

  gint64 time = (gint64) (ns * (double) cost.time);
  if (cost.time < all / 100 * DOMINANT_PERCENT || !strata_rule_context_is_significant (context, time, 10)
      || time < MIN_TICKS * strata_profile_get_process (profile, 0)->tick)
    return;

  /* Time in the collector is not the program's own. */
  guint32 object = strata_paths_get_function_object (sites.paths, strata_paths_get_function (sites.paths, cost.node));
  if (!strata_profile_is_collector (profile, object))
    report_hot_path (context, &sites, metric, cost.node, STRATA_UNIT_NS, time, (gint64) (ns * (double) all));
}
