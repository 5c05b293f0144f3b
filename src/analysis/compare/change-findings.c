#include "analysis/compare/change-findings.h"

#include "analysis/findings/cpu-time.h"
#include "analysis/query/repeats.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Two runs of one program differ by less. */
#define LEAST_RATIO 1.25
#define LEAST_SHARE 0.1
#define LEAST_CHANGE_NS 20000000
#define ROWS_PER_VIEW 3

typedef struct
{
  const StrataView *view;
  const char *column;
  StrataFlavor flavor;
  const char *title;
} Measure;

typedef struct
{
  double before;
  double after;
  guint row;
} Change;

static const Measure measures[] = {
  { &strata_functions_view, "totalcpu", STRATA_FLAVOR_EXCLUSIVE, N_ ("Its own CPU time") },
  { &strata_waits_view, "heldup", STRATA_FLAVOR_NONE, N_ ("The time blocked there") },
  { &strata_files_view, "iotime", STRATA_FLAVOR_NONE, N_ ("Its I/O time") },
};

static double
get_size (const Change *change)
{
  return fabs (change->after - change->before);
}

static gboolean
is_notable (const Change *change, double elapsed)
{
  return get_size (change) >= fmax (LEAST_CHANGE_NS, LEAST_SHARE * elapsed)
         && fmax (change->before, change->after) < 9e18
         && fmax (change->before, change->after) >= LEAST_RATIO * fmin (change->before, change->after);
}

static const char *
describe_ratio (StrataRuleContext *context, const Change *change)
{
  const double most = 1000;

  if (change->before * most < change->after)
    return _ ("it is new");
  if (change->after * most < change->before)
    return _ ("it is gone");
  if (change->after > change->before)
    return strata_rule_context_printf (context, _ ("%.1f times as long"), change->after / change->before);
  return strata_rule_context_printf (context, _ ("%.1f times as fast"), change->before / change->after);
}

static const char *
format (StrataRuleContext *context, double time)
{
  return strata_rule_context_format (context, STRATA_UNIT_NS, llround (time));
}

/* The mean of the repeats. */
static double
measure_elapsed (StrataRuleContext *context, StrataQuery *query, StrataMoments *moments)
{
  g_autoptr (GPtrArray) repeats =
      context->error == NULL ? strata_query_list_repeats (query, context->cancellable, &context->error) : NULL;
  StrataRange range = strata_query_get_range (query);

  for (guint i = 0; repeats != NULL && i < repeats->len; i++)
    strata_moments_add (
        moments, (double) MAX (MIN (strata_profile_get_end (strata_query_get_profile (repeats->pdata[i])), range.end)
                                   - MAX (range.start, 0),
                               0));
  return strata_moments_get_mean (moments);
}

/* Returns the longer of the two times. */
static double
check_elapsed (StrataRuleContext *context, StrataQuery *baseline)
{
  StrataMoments before = { 0 }, after = { 0 };
  Change change = { measure_elapsed (context, baseline, &before), measure_elapsed (context, context->query, &after) };
  double longer = fmax (change.before, change.after);

  if (change.before > 0 && change.after > 0 && is_notable (&change, longer)
      && !(get_size (&change) <= strata_moments_get_margin (&before, 0, &after, 0)))
    strata_rule_context_add (
        context,
        (StrataFinding){ STRATA_CHANGE_RULE, "elapsed",
                         strata_rule_context_printf (context, _ ("The elapsed time went from %s to %s: %s."),
                                                     format (context, change.before), format (context, change.after),
                                                     describe_ratio (context, &change)),
                         _ ("The findings that follow say where, if that shows in one place."),
                         llround (get_size (&change)), &strata_functions_view, .elapsed = STRATA_NOT_RECORDED,
                         .precedence = STRATA_PRECEDENCE_WHOLE_CHANGE });
  return longer;
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return (get_size (a) < get_size (b)) - (get_size (a) > get_size (b));
}

static void
check_table (StrataRuleContext *context, const Measure *measure, const StrataTable *table, const StrataColumnKey *key,
             double ns, double elapsed)
{
  StrataColumnKey of_baseline = strata_column_key_with_role (key, STRATA_ROLE_BASELINE, 0),
                  of_change = strata_column_key_with_role (key, STRATA_ROLE_CHANGE, 0);
  const StrataColumn *after = strata_table_find_keyed_column (table, key),
                     *before = strata_table_find_keyed_column (table, &of_baseline);
  const StrataColumn *delta = strata_table_find_keyed_column (table, &of_change);
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Change));

  for (guint row = 0; after != NULL && before != NULL && delta != NULL && row < table->n_rows; row++)
    {
      Change change = { ns * strata_table_get_real (table, before, row), ns * strata_table_get_real (table, after, row),
                        row };

      if (is_notable (&change, elapsed) && !strata_table_is_dimmed (table, delta, row))
        g_array_append_val (changes, change);
    }
  g_array_sort (changes, compare_sizes);
  for (guint i = 0; i < MIN (changes->len, ROWS_PER_VIEW); i++)
    {
      const Change *change = &g_array_index (changes, Change, i);
      const char *name = strata_rule_context_take (context, strata_table_dup_label (table, change->row));

      strata_rule_context_add (
          context, (StrataFinding){
                       STRATA_CHANGE_RULE, strata_rule_context_printf (context, "%s %s", measure->view->id, name),
                       strata_rule_context_printf (context, _ ("“%s” changed. %s went from %s to %s: %s."), name,
                                                   _ (measure->title), format (context, change->before),
                                                   format (context, change->after), describe_ratio (context, change)),
                       change->after > change->before ? _ ("This got worse since the baseline.")
                                                      : _ ("This got better since the baseline."),
                       llround (get_size (change)), measure->view, .elapsed = STRATA_NOT_RECORDED,
                       .precedence = STRATA_PRECEDENCE_CHANGE });
    }
}

void
strata_find_changes (StrataRuleContext *context, StrataQuery *baseline, StrataCompareFunc compare)
{
  double elapsed = check_elapsed (context, baseline), ns;
  const StrataMetric *cpu = strata_profile_find_cpu_metric (context->profile, &ns);

  for (const Measure *measure = measures; measure < measures + G_N_ELEMENTS (measures) && context->error == NULL;
       measure++)
    {
      gboolean is_cpu = measure->view == &strata_functions_view;

      if ((is_cpu && cpu == NULL) || !strata_view_has_data (measure->view, context->profile)
          || !strata_view_has_data (measure->view, strata_query_get_profile (baseline)))
        continue;

      g_autoptr (StrataTable) table =
          compare (measure->view, baseline, context->query, context->cancellable, &context->error);
      StrataColumnKey key = { .name = is_cpu ? cpu->id : measure->column, .flavor = measure->flavor };
      const StrataColumn *column = table != NULL ? strata_table_find_keyed_column (table, &key) : NULL;
      if (column == NULL)
        continue;

      /* A database's column is in its metric's own unit, and it may not know how long the run took. */
      double scale = is_cpu && column->unit != STRATA_UNIT_NS ? ns / (cpu->scale != 0 ? cpu->scale : 1) : 1;
      check_table (context, measure, table, &key, scale,
                   elapsed > 0 ? elapsed : scale * strata_table_get_real (table, column, STRATA_TOTAL_ROW));
    }
}
