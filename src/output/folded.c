#include "output/folded.h"

#include "analysis/catalog.h"
#include "analysis/grouping/totals.h"
#include "analysis/stacks/paths.h"
#include "analysis/table/view.h"
#include "base/text.h"
#include "base/units.h"
#include "output/metric-spec.h"
#include "output/profile-export.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* If rounding would move more than this fraction of the total, a finer unit is chosen. */
#define ROUNDING_TOLERANCE 1e-6

void
strata_append_folded_stack (GString *text, StrataQuery *query, guint32 stack)
{
  StrataPaths *paths = strata_query_get_paths (query);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint32 node = strata_paths_get_node (paths, stack); node != STRATA_ROOT_NODE;
       node = strata_paths_get_parent (paths, node))
    if (strata_paths_is_call (paths, node))
      g_ptr_array_add (names,
                       (gpointer) strata_paths_get_function_name (paths, strata_paths_get_function (paths, node)));

  for (guint i = names->len; i-- > 0;)
    {
      g_autofree char *name = strata_text_one_line (names->pdata[i]);

      g_string_append (text, g_strdelimit (name, ";", ':'));
      g_string_append (text, i > 0 ? ";" : "");
    }
}

static const StrataMetric *
choose_metric (const StrataProfileExport *request, GError **error)
{
  g_autoptr (StrataTable) functions = strata_view_compute (
      &strata_functions_view, strata_profile_export_get_query (request), NULL, request->cancellable, error);

  if (functions == NULL)
    return NULL;

  const StrataColumn *column = functions->sort;
  if (request->metric != NULL && (column = strata_metric_spec_find (functions, request->metric, error)) == NULL)
    return NULL;
  if (request->metric != NULL && column->metric == NULL)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” is not a sum of events, so stacks cannot show it."),
                 request->metric);
  return column != NULL ? column->metric : NULL;
}

/* Numbers the paths of functions. Stacks that differ only in lines or addresses get the same number. */
static guint32 *
number_paths (StrataPaths *paths, StrataInterner *ids)
{
  guint32 *numbers = g_new (guint32, strata_paths_get_n_nodes (paths));

  numbers[STRATA_ROOT_NODE] = strata_interner_add_child (ids, STRATA_NONE, 0, STRATA_NONE);
  for (guint32 node = 1; node < strata_paths_get_n_nodes (paths); node++)
    {
      numbers[node] = numbers[strata_paths_get_parent (paths, node)];
      if (strata_paths_is_call (paths, node))
        numbers[node] = strata_interner_add_child (ids, numbers[node], 0, strata_paths_get_function (paths, node));
    }
  return numbers;
}

/* The unit of the count at the end of each line. */
typedef struct
{
  double factor; /* converts the metric's raw values to counts; 0 if they are the counts */
  const char *name;
} Unit;

static gboolean
rounds_well (const gint64 *sums, guint n_sums, double factor)
{
  double total = 0, moved = 0;

  for (guint i = 0; i < n_sums; i++)
    {
      double count = fabs ((double) sums[i] * factor);

      total += count;
      moved += fabs (count - round (count));
    }
  return moved <= ROUNDING_TOLERANCE * total;
}

/* Flame graph tools drop a line whose count is not a whole number, so the unit must be fine enough to round to. */
static Unit
choose_unit (const StrataMetric *metric, const gint64 *sums, guint n_sums)
{
  static const char *const fractions[] = { N_ ("whole units"), N_ ("thousandths"), N_ ("millionths"),
                                           N_ ("billionths") };
  StrataUnit unit = metric->unit;
  double factor = metric->scale * strata_unit_adopt (&unit, metric->unit_name);
  guint step = 0;

  if (unit == STRATA_UNIT_NS)
    return (Unit){ factor, _ ("nanoseconds") };
  if (unit == STRATA_UNIT_BYTES)
    return (Unit){ factor, _ ("bytes") };
  for (; step + 1 < G_N_ELEMENTS (fractions) && !rounds_well (sums, n_sums, factor); step++)
    factor *= 1000;
  return (Unit){ factor, _ (fractions[step]) };
}

static void
write_line (StrataQuery *query, guint32 stack, gint64 sum, Unit unit, FILE *stream)
{
  double count = unit.factor != 0 ? round ((double) sum * unit.factor) : (double) sum;

  if (count < 1)
    return;

  g_autoptr (GString) names = g_string_new (NULL);
  strata_append_folded_stack (names, query, stack);
  fputs (names->len > 0 ? names->str : "<No stack>", stream);
  if (unit.factor != 0)
    fprintf (stream, " %.0f\n", count);
  else
    fprintf (stream, " %" G_GINT64_FORMAT "\n", sum);
}

static void
write_lines (const StrataProfileExport *request, const StrataMetric *metric, const gint64 *by_stack, FILE *stream)
{
  StrataQuery *query = strata_profile_export_get_query (request);
  StrataProfile *profile = strata_query_get_profile (query);
  StrataPaths *paths = strata_query_get_paths (query);
  g_auto (StrataInterner) ids = { 0 };
  g_autofree guint32 *numbers = number_paths (paths, &ids);
  g_autofree guint64 *sums = g_new0 (guint64, ids.len);

  for (guint32 stack = 0; stack < profile->stacks.len; stack++)
    sums[numbers[strata_paths_get_node (paths, stack)]] += by_stack[stack];

  Unit unit = choose_unit (metric, (const gint64 *) sums, ids.len);
  for (guint32 stack = 0;
       stack < profile->stacks.len && !ferror (stream) && !g_cancellable_is_cancelled (request->cancellable); stack++)
    {
      guint64 *sum = &sums[numbers[strata_paths_get_node (paths, stack)]];

      write_line (query, stack, (gint64) *sum, unit, stream);
      *sum = 0;
    }
  if (request->remark != NULL)
    *request->remark = g_strdup_printf (_ ("“%s” is counted in %s."), metric->title, unit.name);
}

static gboolean
write_folded (const StrataProfileExport *request, FILE *stream, GError **error)
{
  StrataQuery *query = strata_profile_export_get_query (request);
  StrataProfile *profile = strata_query_get_profile (query);
  GError *failure = NULL;
  const StrataMetric *metric = choose_metric (request, &failure);

  if (failure != NULL)
    g_propagate_error (error, failure);
  if (metric == NULL)
    return failure == NULL;

  StrataGrouping grouping = { STRATA_KIND_BIT (metric->kind), STRATA_FIELD_STACK, .n_keys = profile->stacks.len };
  g_autoptr (StrataTotals) totals = strata_totals_compute (query, &grouping, request->cancellable, error);
  const gint64 *by_stack = totals != NULL ? totals->sums[strata_profile_get_metric_index (profile, metric)] : NULL;
  if (by_stack != NULL)
    write_lines (request, metric, by_stack, stream);
  return totals != NULL && !g_cancellable_set_error_if_cancelled (request->cancellable, error);
}

const StrataExportFormat strata_folded_format = { "folded", N_ ("Folded Stacks"), "folded", write_folded };
