#include "analysis/compare/compare.h"

#include "analysis/code/counted-threads.h"
#include "analysis/compare/change-findings.h"
#include "analysis/compare/compared-table.h"
#include "analysis/filter/filter.h"
#include "analysis/findings/summary.h"
#include "analysis/table/order.h"
#include "analysis/views/list.h"
#include "symbols/records.h"

#include <glib/gi18n-lib.h>

/* Without a selection, a view would pick each run's own costliest function, and so compare two different ones. */
static char *
dup_costliest_function (StrataQuery *query, GCancellable *cancellable)
{
  g_autoptr (StrataTable) table = strata_view_compute (&strata_functions_view, query, NULL, cancellable, NULL);

  if (table == NULL)
    return NULL;

  StrataOrderSpec spec = strata_order_spec_for (table);
  g_autoptr (StrataOrder) order = strata_order_compute (table, &spec, cancellable, NULL);
  guint n_rows = 0;
  const guint32 *rows = order != NULL ? strata_order_get_children (order, STRATA_TOTAL_ROW, &n_rows) : NULL;

  return n_rows > 0 ? strata_table_dup_name (table, rows[0]) : NULL;
}

/* A run that lacks the selected function or file spent nothing on it, so it gets an empty table rather than an
 * error. */
static StrataTable *
compute_other_run (const StrataViewRequest *request, GError **error)
{
  g_autoptr (GError) failure = NULL;
  StrataTable *table =
      strata_view_compute (request->view, request->query, request->selection, request->cancellable, &failure);

  if (table != NULL)
    return table;
  if (request->selection[0] == NULL || !g_error_matches (failure, STRATA_ERROR, STRATA_ERROR_USAGE))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  table = strata_table_new (request->query, NULL, 0);
  strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "not-in-baseline", "%s",
                       failure->message);
  return table;
}

gboolean
strata_compare_check_filter (const StrataProfile *profile, const char *expression, GError **error)
{
  gboolean has_ranks = profile->processes->len > 0 && strata_profile_get_process (profile, 0)->collector->has_ranks;
  g_autofree char *name =
      strata_filter_find_run_number (expression, has_ranks                          ? STRATA_RANKS_ARE_PIDS
                                                 : strata_profile_has_job (profile) ? STRATA_RANKS_BESIDE_PIDS
                                                                                    : STRATA_NO_RANKS);

  if (name != NULL)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                 _ ("The filter tests %s against a number of this run, which means something else in the baseline. To "
                    "compare, filter by name, as in THREAD == 'worker', FILE == 'journal' or IN_FUNCTION('parse')."),
                 name);
  return name == NULL;
}

/* A missing binary is reported as a mere note only if it is the collector or the loader. In a baseline, those do not
 * matter. */
static gboolean
is_about_collector_or_loader (const StrataWarning *warning)
{
  return warning->severity == STRATA_SEVERITY_NOTE && g_str_has_prefix (warning->code, STRATA_BINARY_WARNING);
}

static void
copy_warnings (StrataTable *table, const GPtrArray *sides)
{
  const GPtrArray *own = g_ptr_array_index (sides, sides->len - 1);
  const StrataWarning *why_empty = ((const StrataTable *) own->pdata[own->len - 1])->why_empty;

  if (table->n_rows == 0)
    strata_table_add_reason (table, why_empty->severity, why_empty->code, why_empty->message);
  for (guint side = sides->len; side-- > 0;)
    {
      const GPtrArray *repeats = g_ptr_array_index (sides, side);

      for (guint i = repeats->len; i-- > 0;)
        {
          const StrataTable *source = repeats->pdata[i];
          g_autoptr (GPtrArray) warnings = strata_table_list_warnings (source);

          for (guint j = 0; j < warnings->len; j++)
            {
              const StrataWarning *warning = g_ptr_array_index (warnings, j);
              /* The table lists the warnings of its own profile anyway. */
              gboolean is_listed =
                  repeats == own && strata_warnings_contain (strata_table_get_profile (table)->warnings, warning);
              /* A note about one repeat, such as that it has no rows, need not be true of the others. */
              gboolean is_minor = warning->severity == STRATA_SEVERITY_NOTE
                                  && (i + 1 < repeats->len || (repeats->len > 1 && warning == source->why_empty));

              if (!is_listed && !is_minor && (repeats == own || !is_about_collector_or_loader (warning)))
                strata_warnings_add (table->warnings, warning->severity, warning->kinds, warning->code,
                                     repeats == own ? "%s" : _ ("Baseline: %s"), warning->message);
            }
        }
    }
}

/* Returns a table for each repeat of one side. @first is that of its first repeat, or NULL if it is yet to compute. */
static GPtrArray *
compute_side (const StrataViewRequest *request, StrataTable *first, GError **error)
{
  g_autoptr (GPtrArray) queries = strata_query_list_repeats (request->query, request->cancellable, error);
  g_autoptr (GPtrArray) tables = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_table_unref);

  if (queries != NULL && request->view->of_one_repeat)
    g_ptr_array_remove_range (queries, 0, queries->len - 1);
  for (guint i = 0; queries != NULL && i < queries->len; i++)
    {
      StrataViewRequest of_repeat = { request->view, queries->pdata[i], request->selection, request->cancellable };
      StrataTable *table =
          first == NULL || i + 1 < queries->len ? compute_other_run (&of_repeat, error) : strata_table_ref (first);

      if (table == NULL)
        return NULL;
      g_ptr_array_add (tables, table);

      g_autofree char *repeat =
          request->view->of_one_repeat ? strata_profile_describe_repeat (strata_table_get_profile (table)) : NULL;
      if (repeat != NULL)
        strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "one-repeat",
                             _ ("This view shows %s."), repeat);
    }
  return queries != NULL ? g_steal_pointer (&tables) : NULL;
}

static StrataTable *
compare_sides (const StrataView *view, StrataQuery *const *queries, guint n_queries, const char *const *selection,
               StrataTable *own, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) sides = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < n_queries; i++)
    {
      StrataViewRequest request = { view, queries[i], selection, cancellable };
      GPtrArray *side = compute_side (&request, i + 1 < n_queries ? NULL : own, error);

      if (side == NULL)
        return NULL;
      g_ptr_array_add (sides, side);
    }

  StrataTable *table = strata_compared_table_new (sides, cancellable, error);
  if (table != NULL)
    copy_warnings (table, sides);
  return table;
}

static StrataTable *
compare_in_full (const StrataView *view, StrataQuery *baseline, StrataQuery *query, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (StrataSettings) settings = strata_settings_with (strata_query_get_settings (query), STRATA_SETTING_COMPARE,
                                                              (const char *[]){ "all", NULL }, NULL);
  g_autoptr (StrataQuery) full =
      strata_query_new (strata_query_get_profile (query), strata_query_get_expression (query),
                        strata_query_get_range (query), settings, cancellable, error);

  return full != NULL ? compare_sides (view, (StrataQuery *[]){ baseline, full }, 2, (const char *[]){ NULL }, NULL,
                                       cancellable, error)
                      : NULL;
}

static void
find_changes (StrataRuleContext *context, gpointer baseline)
{
  strata_find_changes (context, baseline, compare_in_full);
}

StrataTable *
strata_compare_view (const StrataView *view, StrataQuery *const *queries, guint n_queries, const char *const *selection,
                     GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (n_queries > 0, NULL);

  StrataQuery *last = queries[n_queries - 1];
  if (n_queries == 1)
    return strata_view_compute (view, last, selection, cancellable, error);
  if (!strata_compare_check_filter (strata_query_get_profile (last), strata_query_get_expression (last), error))
    return NULL;

  gboolean selected = selection != NULL && selection[0] != NULL;
  gboolean picks = !selected && view->needs_subject;
  g_autofree char *function = picks ? dup_costliest_function (last, cancellable) : NULL;
  const char *const picked[] = { function, NULL };
  StrataViewRequest request = { view, last, selected ? selection : picked, cancellable };
  g_autoptr (StrataTable) own = strata_view_finish_table (
      view,
      view == &strata_summary_view ? strata_summary_compute_with (&request, find_changes, queries[0], error)
                                   : view->compute (&request, error),
      error);

  return own != NULL ? compare_sides (view, queries, n_queries, request.selection, own, cancellable, error) : NULL;
}
