/* `strata check` tests metrics against their budgets, and prints what grew. */
#include "analysis/catalog.h"
#include "analysis/compare/budget.h"
#include "analysis/compare/changes.h"
#include "analysis/compare/compare.h"
#include "analysis/compare/heading.h"
#include "analysis/query/measured.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common/input.h"
#include "output/metric-spec.h"
#include "output/profile-export.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define ELAPSED "elapsed"
#define MOST_GROWN_ROWS 5

/* A metric's total in the run or in its baseline. */
typedef struct
{
  StrataMoments repeats;
  double step;       /* the value of one sample, if the metric is sampled */
  StrataKinds kinds; /* of the events that it sums */
  gboolean has_loss; /* some of those events are missing */
  StrataUnit unit;
  const char *unit_name;
  const StrataMetric *metric;
} Measurement;

typedef struct
{
  const StrataBudget *budget;
  Measurement before; /* has no repeats if there is no baseline */
  Measurement now;
  double ceiling;
} BudgetResult;

/* Looks for the metric among the events first, since they are exact, and then in the overview's samples. *@value
 * stays NAN if neither has a value. */
static gboolean
measure_in_views (StrataQuery *query, const char *id, Measurement *result, double *value, GError **error)
{
  static const StrataView *const views[] = { &strata_functions_view, &strata_overview_view };
  g_autoptr (GError) unknown = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (views) && isnan (*value); i++)
    {
      g_autoptr (StrataTable) table = strata_view_compute (views[i], query, NULL, NULL, error);

      if (table == NULL)
        return FALSE;

      const StrataColumn *column = strata_metric_spec_find (table, id, i == 0 ? &unknown : NULL);
      if (column == NULL || (column->flags & STRATA_COLUMN_ATTRIBUTE))
        continue;
      *value = strata_table_get_real (table, column, STRATA_TOTAL_ROW);
      result->unit = column->unit;
      result->unit_name = column->unit_name;
      result->metric = i == 0 ? column->metric : NULL;
      result->kinds = i == 0 ? (column->metric != NULL ? STRATA_KIND_BIT (column->metric->kind) : STRATA_ALL_KINDS) : 0;
    }
  if (!isnan (*value) || unknown == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&unknown));
  return FALSE;
}

/* The index of a recording that the query keeps and in which no process measured @metric; else STRATA_NONE. */
static guint32
find_run_without (StrataQuery *query, const StrataMetric *metric)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  g_autofree guint8 *is_kept = g_new0 (guint8, profile->runs->len), *has_it = g_new0 (guint8, profile->runs->len);

  for (guint i = 0; metric != NULL && i < profile->processes->len; i++)
    {
      guint32 run = strata_profile_get_process (profile, i)->run;

      is_kept[run] |= strata_query_get_measured (query)->in_scope[i];
      has_it[run] |= strata_profile_measures (profile, i, strata_profile_get_metric_index (profile, metric));
    }
  for (guint32 run = 0; run < profile->runs->len; run++)
    if (is_kept[run] && !has_it[run])
      return run;
  return STRATA_NONE;
}

/* A metric that was not measured is an error, so that it cannot seem to be within its budget. */
static gboolean
measure_repeat (StrataQuery *query, const char *id, Measurement *result, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  gint64 elapsed = strata_profile_get_end (profile);
  double value = NAN;

  if (g_ascii_strcasecmp (id, ELAPSED) == 0)
    {
      value = elapsed > 0 ? (double) elapsed : NAN;
      result->unit = STRATA_UNIT_NS;
    }
  else if (!measure_in_views (query, id, result, &value, error))
    {
      g_prefix_error (error, "%s: ", strata_profile_get_run (profile, 0)->name);
      return FALSE;
    }

  guint32 lacking = isnan (value) ? 0 : find_run_without (query, result->metric);
  if (lacking != STRATA_NONE)
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” has no value for “%s”."),
                   strata_profile_get_run (profile, lacking)->name, id);
      return FALSE;
    }
  strata_moments_add (&result->repeats, value);
  result->step = MAX (result->step, strata_get_sampling_step (profile, result->metric));
  return TRUE;
}

/* A loss of all kinds of events, as in a run that was cut short, concerns every metric. */
static gboolean
has_loss (const StrataProfile *profile, StrataKinds kinds)
{
  for (guint i = 0; i < strata_warnings_get_length (profile->warnings); i++)
    {
      const StrataWarning *warning = strata_warnings_get (profile->warnings, i);

      if (warning->severity == STRATA_SEVERITY_DAMAGE
          || (warning->severity == STRATA_SEVERITY_LOSS
              && (warning->kinds == STRATA_ALL_KINDS || (warning->kinds & kinds))))
        return TRUE;
    }
  return FALSE;
}

static gboolean
measure (StrataQuery *query, const char *id, Measurement *result, GError **error)
{
  g_autoptr (GPtrArray) repeats = strata_query_list_repeats (query, NULL, error);

  for (guint i = 0; repeats != NULL && i < repeats->len; i++)
    if (!measure_repeat (repeats->pdata[i], id, result, error))
      return FALSE;
  result->has_loss = has_loss (strata_query_get_profile (query), result->kinds);
  return repeats != NULL;
}

static gboolean
measure_budget (BudgetResult *result, GPtrArray *queries, GError **error)
{
  const StrataBudget *budget = result->budget;
  StrataQuery *last = queries->pdata[queries->len - 1];

  if (queries->len > 2 || (queries->len == 1 && budget->is_change))
    {
      g_set_error (
          error, STRATA_ERROR, STRATA_ERROR_USAGE,
          _ ("Name one run with --baseline to check “%s” against. For several repeats of it, name a group (.erg) "
             "or an archive of them."),
          budget->metric);
      return FALSE;
    }
  return (queries->len == 1
          || strata_compare_check_filter (strata_query_get_profile (last), strata_query_get_expression (last), error))
         && measure (last, budget->metric, &result->now, error)
         && (queries->len == 1 || measure (queries->pdata[0], budget->metric, &result->before, error))
         && strata_budget_get_ceiling (budget, result->now.unit, result->now.unit_name,
                                       strata_moments_get_mean (&result->before.repeats), &result->ceiling, error);
}

static void
print_growth (GPtrArray *queries, const StrataView *view, const StrataMetric *metric)
{
  g_autoptr (StrataTable) table =
      strata_compare_view (view, (StrataQuery **) queries->pdata, queries->len, NULL, NULL, NULL);
  const StrataColumn *own = table == NULL    ? NULL
                            : metric != NULL ? strata_metric_spec_find (table, metric->id, NULL)
                                             : table->sort;

  if (own == NULL)
    return;

  StrataColumnKey key = strata_column_key_with_role (&own->key, STRATA_ROLE_CHANGE, 0);
  StrataOrderSpec spec = { STRATA_SORT_COLUMN, strata_table_find_keyed_column (table, &key), .limit = MOST_GROWN_ROWS };
  g_autoptr (StrataOrder) order = spec.column != NULL ? strata_order_compute (table, &spec, NULL, NULL) : NULL;
  guint n_rows = 0;
  const guint32 *rows = order != NULL ? strata_order_get_children (order, STRATA_TOTAL_ROW, &n_rows) : NULL;

  glong width = spec.column != NULL && spec.column->low != NULL ? 36 : 12;

  for (guint i = 0; i < n_rows && strata_table_get_real (table, spec.column, rows[i]) > 0; i++)
    {
      g_autofree char *change = strata_table_format_cell (table, spec.column, rows[i]);
      g_autofree char *name = strata_table_dup_label (table, rows[i]);
      g_autofree char *line = strata_text_one_line (name);
      g_autofree char *title = strata_text_one_line (own->title);

      if (i == 0)
        printf (_ ("  %s, by growth of %s:\n"), _ (view->title), title);
      printf ("   %*s%c%s  %s\n", (int) MAX (width - g_utf8_strlen (change, -1), 0), "",
              strata_table_is_dimmed (table, spec.column, rows[i]) ? '~' : ' ', change, line);
    }
}

/* Says where a metric grew, in the views that suit its kind. @metric may be NULL. */
static void
print_growth_by_kind (GPtrArray *queries, const StrataMetric *metric)
{
  const StrataKindInfo *kind = &strata_kinds[metric != NULL ? metric->kind : STRATA_KIND_CLOCK];

  if (kind->default_view != NULL)
    print_growth (queries, strata_view_find (kind->default_view, NULL), metric);
  if (kind->stack_view != NULL)
    print_growth (queries, strata_view_find (kind->stack_view, NULL), metric);
  if (kind->default_view == NULL && kind->stack_view == NULL)
    print_growth (queries, &strata_functions_view, metric);
}

static void
append_side (GString *text, const char *before, const Measurement *side)
{
  g_autofree char *amount = strata_moments_format (&side->repeats, side->unit, side->unit_name);

  g_string_append (g_string_append (text, before), amount);
}

static void
append_change (GString *text, const Measurement *before, const Measurement *now)
{
  double old = strata_moments_get_mean (&before->repeats), change = strata_moments_get_mean (&now->repeats) - old;
  double margin = strata_moments_get_margin (&before->repeats, before->step, &now->repeats, now->step);

  if (old == 0)
    return;
  g_string_append_printf (text, " (%+.1f%%", 100 * change / fabs (old));
  if (!isnan (margin))
    g_string_append_printf (text, _ (", 95%% interval %+.1f%% to %+.1f%%"), 100 * (change - margin) / fabs (old),
                            100 * (change + margin) / fabs (old));
  g_string_append_printf (text, "%s)", margin > 0 && fabs (change) <= margin ? _ (", within noise") : "");
}

static StrataExit
print_result (const BudgetResult *result, GPtrArray *queries)
{
  const Measurement *now = &result->now;
  gboolean compares = result->before.repeats.n > 0, is_unsure = now->has_loss || result->before.has_loss;
  /* A value that is exactly at its budget passes, however the percentage was rounded. */
  gboolean passes = strata_moments_get_mean (&now->repeats) <= result->ceiling + 1e-13 * fabs (result->ceiling);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_append_printf (text, "%s %s:",
                          !passes     ? _ ("FAIL")
                          : is_unsure ? _ ("UNSURE")
                                      : _ ("PASS"),
                          result->budget->metric);
  if (compares)
    append_side (text, " ", &result->before);
  append_side (text, compares ? " → " : " ", now);
  if (compares)
    append_change (text, &result->before, now);
  g_string_append_printf (text, _ (", budget %s"), result->budget->limit);
  if (passes && is_unsure)
    g_string_append (text, _ (", but events are missing from the recording"));

  g_autofree char *line = strata_text_one_line (text->str);
  puts (line);

  if (!passes && compares)
    print_growth_by_kind (queries, now->metric);
  return !passes ? STRATA_EXIT_EXCEEDED : is_unsure ? STRATA_EXIT_DAMAGED : STRATA_EXIT_DONE;
}

static GPtrArray *
parse_budgets (GStrv texts, GError **error)
{
  g_autoptr (GPtrArray) budgets = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_budget_free);

  if (texts == NULL)
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                           _ ("Name a budget, as in “strata check new.er --baseline old.er --max totalcpu=+5%”."));
      return NULL;
    }
  for (; *texts != NULL; texts++)
    {
      g_autofree char *text = strata_text_from_bytes (*texts);
      StrataBudget *budget = strata_budget_parse (text, error);

      if (budget == NULL)
        return NULL;
      g_ptr_array_add (budgets, budget);
    }
  return g_steal_pointer (&budgets);
}

static int
check (GPtrArray *budgets, GPtrArray *queries)
{
  g_autofree BudgetResult *results = g_new0 (BudgetResult, budgets->len);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *runs = strata_compare_describe_runs ((StrataQuery **) queries->pdata, queries->len);
  StrataExit worst = STRATA_EXIT_DONE;

  for (guint i = 0; i < budgets->len; i++)
    {
      results[i].budget = budgets->pdata[i];
      if (!measure_budget (&results[i], queries, &error))
        return strata_exit_with_error (error);
    }
  if (runs != NULL)
    puts (runs);
  for (guint i = 0; i < budgets->len; i++)
    {
      StrataExit own = print_result (&results[i], queries);

      worst = MAX (worst, own);
    }
  for (guint i = 0; i < queries->len; i++)
    g_ptr_array_extend_and_steal (warnings, strata_profile_export_list_warnings (
                                                &(StrataProfileExport){ (StrataQuery **) queries->pdata, i + 1 }));

  StrataExit status = strata_exit_with_warnings (warnings, queries);
  return (int) (worst != STRATA_EXIT_DONE ? worst : status);
}

int
strata_command_check (int argc, char **argv)
{
  g_auto (GStrv) limits = NULL;
  g_auto (GStrv) paths = NULL;
  const GOptionEntry entries[] = {
    { "max", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &limits, N_ ("A budget, such as totalcpu=+5% or elapsed=2s"),
      "METRIC=LIMIT" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "PATH..." },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (context,
                                _ ("Ends with status 4 if a metric is past its budget, and prints what grew."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);

  g_autoptr (StrataInput) input = strata_input_new (context);
  g_autoptr (GPtrArray) budgets =
      g_option_context_parse (context, &argc, &argv, &error) ? parse_budgets (limits, &error) : NULL;
  g_autoptr (GPtrArray) queries =
      budgets != NULL ? strata_input_load_queries (input, (const char *const *) paths, STRATA_INPUT_COMPARES, &error)
                      : NULL;
  return queries != NULL ? check (budgets, queries) : (int) strata_exit_with_error (error);
}
