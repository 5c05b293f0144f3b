#include "analysis/budget.h"
#include "analysis/compare.h"
#include "cli/input.h"
#include "output/metric-spec.h"
#include "output/sharing.h"
#include "profile/text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define ELAPSED "elapsed"
#define MOST_GROWN_ROWS 5

/* One run's total of a metric. */
typedef struct
{
  double value;
  StrataUnit unit;
  const char *unit_name;
  const StrataMetric *metric;
} Measurement;

typedef struct
{
  const StrataBudget *budget;
  Measurement before; /* NAN without a baseline */
  Measurement now;
  double ceiling;
} Verdict;

static char *
format_amount (const Measurement *like, double value)
{
  return strata_format_amount (like->unit, like->unit_name, value);
}

/* Events are exact, and the samples of the overview add what only they measure. */
static gboolean
measure_in_views (StrataQuery *query, const char *id, Measurement *result, GError **error)
{
  static const char *const views[] = { "functions", "overview" };
  g_autoptr (GError) unknown = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (views) && isnan (result->value); i++)
    {
      g_autoptr (StrataTable) table = strata_view_compute (strata_view_find (views[i], NULL), query, NULL, NULL, error);

      if (table == NULL)
        return FALSE;

      const StrataColumn *column = strata_metric_spec_find (table, id, i == 0 ? &unknown : NULL);
      if (column != NULL && !(column->flags & STRATA_COLUMN_ATTRIBUTE))
        *result = (Measurement){ strata_table_get_real (table, column, STRATA_TOTAL_ROW), column->unit,
                                 column->unit_name, column->metric };
    }
  if (!isnan (result->value) || unknown == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&unknown));
  return FALSE;
}

/* What was not measured is an error, since it must not pass for having stayed within its budget. */
static gboolean
measure (StrataQuery *query, const char *id, Measurement *result, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  gint64 elapsed = strata_profile_get_end (profile);

  *result = (Measurement){ NAN };
  if (g_ascii_strcasecmp (id, ELAPSED) == 0)
    *result = (Measurement){ elapsed > 0 ? (double) elapsed : NAN, STRATA_UNIT_NS };
  else if (!measure_in_views (query, id, result, error))
    {
      g_prefix_error (error, "%s: ", strata_profile_get_run (profile, 0)->name);
      return FALSE;
    }
  if (isnan (result->value))
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” has no value for “%s”."),
                 strata_profile_get_run (profile, 0)->name, id);
  return !isnan (result->value);
}

static gboolean
judge (Verdict *verdict, GPtrArray *queries, GError **error)
{
  const StrataBudget *budget = verdict->budget;

  if (queries->len > 2 || (queries->len == 1 && budget->is_change))
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("Name one run with --baseline to check “%s” against."),
                   budget->metric);
      return FALSE;
    }
  verdict->before.value = NAN;
  return measure (queries->pdata[queries->len - 1], budget->metric, &verdict->now, error)
         && (queries->len == 1 || measure (queries->pdata[0], budget->metric, &verdict->before, error))
         && strata_budget_get_ceiling (budget, verdict->now.unit, verdict->before.value, &verdict->ceiling, error);
}

static void
print_growth (GPtrArray *queries, const char *view_id, const StrataMetric *metric)
{
  const StrataView *view = strata_view_find (view_id, NULL);
  g_autoptr (StrataTable) table =
      strata_compare_view (view, (StrataQuery **) queries->pdata, queries->len, NULL, NULL, NULL);
  const StrataColumn *own = table == NULL    ? NULL
                            : metric != NULL ? strata_metric_spec_find (table, metric->id, NULL)
                                             : table->sort;
  g_autofree char *id = own != NULL ? g_strconcat ("delta.", own->id, NULL) : NULL;
  StrataOrderSpec spec = { STRATA_SORT_COLUMN, id != NULL ? strata_table_find_column (table, id) : NULL,
                           .limit = MOST_GROWN_ROWS };
  g_autoptr (StrataOrder) order = spec.column != NULL ? strata_order_compute (table, &spec, NULL, NULL) : NULL;
  guint n_rows = 0;
  const guint32 *rows = order != NULL ? strata_order_get_children (order, STRATA_TOTAL_ROW, &n_rows) : NULL;

  for (guint i = 0; i < n_rows && strata_table_get_real (table, spec.column, rows[i]) > 0; i++)
    {
      g_autofree char *change = strata_table_format_cell (table, spec.column, rows[i]);
      g_autofree char *name = strata_table_dup_name (table, rows[i]);
      g_autofree char *line = strata_text_one_line (name);
      g_autofree char *title = strata_text_one_line (own->title);

      if (i == 0)
        printf (_ ("  %s, by growth of %s:\n"), _ (view->title), title);
      printf ("    %12s  %s\n", change, line);
    }
}

/* Returns whether it passed. */
static gboolean
print_verdict (const Verdict *verdict, GPtrArray *queries)
{
  static const char *const views[STRATA_N_KINDS][2] = {
    [STRATA_KIND_IO] = { "files", "io-stacks" }, [STRATA_KIND_HEAP] = { "heap" }, [STRATA_KIND_WAIT] = { "wait-stacks" }
  };
  const Measurement *now = &verdict->now;
  double before = verdict->before.value;
  /* A value that is exactly at its budget passes, however the percentage was rounded. */
  gboolean passed = now->value <= verdict->ceiling + 1e-13 * fabs (verdict->ceiling);
  g_autofree char *value = format_amount (now, now->value);
  g_autofree char *baseline = isnan (before) ? NULL : format_amount (now, before);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_append_printf (text, "%s %s: %s%s%s", passed ? _ ("PASS") : _ ("FAIL"), verdict->budget->metric,
                          baseline != NULL ? baseline : "", baseline != NULL ? " → " : "", value);
  if (baseline != NULL && before != 0)
    g_string_append_printf (text, " (%+.1f%%)", 100 * (now->value - before) / fabs (before));
  g_string_append_printf (text, _ (", budget %s"), verdict->budget->limit);

  g_autofree char *line = strata_text_one_line (text->str);
  puts (line);

  const char *const *where = views[now->metric != NULL ? now->metric->kind : STRATA_KIND_CLOCK];
  for (guint i = 0; !passed && baseline != NULL && i < 2 && (i == 0 || where[i] != NULL); i++)
    print_growth (queries, where[i] != NULL ? where[i] : "functions", now->metric);
  return passed;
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
  g_autofree Verdict *verdicts = g_new0 (Verdict, budgets->len);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  gboolean passed = TRUE;

  for (guint i = 0; i < budgets->len; i++)
    {
      verdicts[i].budget = budgets->pdata[i];
      if (!judge (&verdicts[i], queries, &error))
        return strata_exit_with_error (error);
    }
  for (guint i = 0; i < budgets->len; i++)
    passed &= print_verdict (&verdicts[i], queries);
  for (guint i = 0; i < queries->len; i++)
    g_ptr_array_extend_and_steal (
        warnings, strata_sharing_list_warnings (&(StrataSharing){ (StrataQuery **) queries->pdata, i + 1 }));

  StrataExit status = strata_exit_with_warnings (warnings, queries);
  return (int) (passed ? status : STRATA_EXIT_EXCEEDED);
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
      budgets != NULL ? strata_input_load_queries (input, (const char *const *) paths, &error) : NULL;
  return queries != NULL ? check (budgets, queries) : (int) strata_exit_with_error (error);
}
