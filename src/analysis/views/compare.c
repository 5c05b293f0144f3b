#include "analysis/compare.h"

#include "analysis/order.h"
#include "analysis/views/comparison.h"
#include "profile/text.h"
#include "symbols/binary.h"

#include <glib/gi18n-lib.h>

/* Left to itself, a view would pick each run's own costliest function, and so compare two different ones. */
static char *
dup_costliest_function (StrataQuery *query, GCancellable *cancellable)
{
  const StrataView *view = strata_view_find ("functions", NULL);
  g_autoptr (StrataTable) table = view != NULL ? strata_view_compute (view, query, NULL, cancellable, NULL) : NULL;

  if (table == NULL)
    return NULL;

  StrataOrderSpec spec = strata_order_spec_for (table);
  g_autoptr (StrataOrder) order = strata_order_compute (table, &spec, cancellable, NULL);
  guint n_rows = 0;
  const guint32 *rows = order != NULL ? strata_order_get_children (order, STRATA_TOTAL_ROW, &n_rows) : NULL;

  return n_rows > 0 ? strata_table_dup_name (table, rows[0]) : NULL;
}

/* A baseline that lacks what is selected spent nothing on it. */
static StrataTable *
compute_baseline (const StrataViewRequest *request, GError **error)
{
  g_autoptr (GError) failure = NULL;
  StrataTable *table =
      strata_view_compute (request->view, request->query, request->selection, request->cancellable, &failure);
  static const StrataRowKind no_rows = { "none" };

  if (table != NULL)
    return table;
  if (request->selection[0] == NULL || !g_error_matches (failure, STRATA_ERROR, STRATA_ERROR_USAGE))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  table = strata_table_new (request->query, &no_rows, 0);
  strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "not-in-baseline", "%s",
                       failure->message);
  return table;
}

gboolean
strata_expression_is_run_specific (const char *expression)
{
  /* The first choice skips strings. */
  return g_regex_match_simple ("'(?:\\\\.|[^'\\\\])*+'(*SKIP)(*FAIL)|"
                               "\\b(?:STACKID|DESCRIPTOR|THREAD_INDEX|PROCESS_INDEX|IN_FRAME|TID|ADDRESS)\\b",
                               expression, G_REGEX_CASELESS, 0);
}

/* A binary gets a mere note only if it is the collector or the loader, which no comparison is about. */
static gboolean
is_about_tools (const StrataWarning *warning)
{
  return warning->severity == STRATA_SEVERITY_NOTE && g_str_has_prefix (warning->code, STRATA_BINARY_WARNING);
}

static void
copy_warnings (StrataTable *table, const GPtrArray *tables)
{
  const StrataTable *last = g_ptr_array_index (tables, tables->len - 1);

  if (strata_expression_is_run_specific (strata_query_get_expression (last->query)))
    strata_warnings_add (
        table->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "filter-not-comparable",
        _ ("A filter names a stack, descriptor, thread or address by its number, which means something "
           "else in the baseline. Filter by file, function or thread name to compare."));
  for (guint i = 0; i < strata_warnings_get_length (last->warnings); i++)
    {
      const StrataWarning *warning = strata_warnings_get (last->warnings, i);

      strata_warnings_add (table->warnings, warning->severity, warning->kinds, warning->code, "%s", warning->message);
    }
  for (guint side = 0; side + 1 < tables->len; side++)
    {
      g_autoptr (GPtrArray) warnings = strata_table_list_warnings (g_ptr_array_index (tables, side));

      for (guint i = 0; i < warnings->len; i++)
        {
          const StrataWarning *warning = g_ptr_array_index (warnings, i);

          if (!is_about_tools (warning))
            strata_warnings_add (table->warnings, warning->severity, warning->kinds, warning->code, _ ("Baseline: %s"),
                                 warning->message);
        }
    }
}

StrataTable *
strata_compare_view (const StrataView *view, StrataQuery *const *queries, guint n_queries, const char *const *selection,
                     GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (n_queries > 0, NULL);

  StrataQuery *last = queries[n_queries - 1];
  if (n_queries == 1)
    return strata_view_compute (view, last, selection, cancellable, error);

  gboolean selected = selection != NULL && selection[0] != NULL;
  gboolean picks = !selected && view->takes_selection && view->section == STRATA_SECTION_CODE;
  g_autofree char *function = picks ? dup_costliest_function (last, cancellable) : NULL;
  const char *const picked[] = { function, NULL };
  g_autoptr (GPtrArray) tables = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_table_unref);

  for (guint i = 0; i < n_queries; i++)
    {
      StrataViewRequest request = { view, queries[i], selected ? selection : picked, cancellable };
      StrataTable *side = i + 1 < n_queries ? compute_baseline (&request, error)
                                            : strata_view_compute (view, last, request.selection, cancellable, error);

      if (side == NULL)
        return NULL;
      g_ptr_array_add (tables, side);
    }

  StrataTable *table = strata_comparison_new (tables, cancellable, error);
  if (table != NULL)
    copy_warnings (table, tables);
  return table;
}

/* Of the whole run: a range would make two runs that both fill it look equally fast. */
static gint64
get_elapsed (const StrataQuery *query)
{
  return strata_profile_get_end (strata_query_get_profile (query));
}

char *
strata_compare_describe_elapsed (StrataQuery *const *queries, guint n_queries)
{
  gint64 before = get_elapsed (queries[0]), after = get_elapsed (queries[n_queries - 1]);
  g_autoptr (GString) times = g_string_new (NULL);

  for (guint i = 0; i < n_queries; i++)
    {
      gint64 elapsed = get_elapsed (queries[i]);
      g_autofree char *time =
          elapsed > 0 ? strata_format_value (STRATA_UNIT_NS, elapsed) : g_strdup (_ ("not recorded"));

      g_string_append_printf (times, "%s%s", i == 0 ? "" : i + 1 < n_queries ? ", " : " → ", time);
    }
  if (n_queries > 1 && before > 0 && after > 0)
    {
      g_autofree char *change = strata_format_value (STRATA_UNIT_NS, ABS (after - before));
      double ratio = (double) after / (double) before;

      g_string_append_printf (times, " (%s%s, ×%.*f)", after < before ? "−" : "+", change, ratio < 0.1 ? 3 : 2, ratio);
    }
  return g_strdup_printf (_ ("Elapsed time: %s"), times->str);
}
