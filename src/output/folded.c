/* Folded stacks, as flame graph tools read them: "main;solve;dot 1200" on each line. */
#include "analysis/code/paths.h"
#include "analysis/totals.h"
#include "analysis/view.h"
#include "output/metric-spec.h"
#include "output/sharing.h"
#include "profile/text.h"

#include <glib/gi18n-lib.h>

void
strata_append_folded_stack (GString *text, StrataQuery *query, guint32 stack)
{
  StrataPaths *paths = strata_paths_get (strata_query_get_profile (query), strata_query_get_settings (query));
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
choose_metric (const StrataSharing *sharing, GError **error)
{
  g_autoptr (StrataTable) functions = strata_view_compute (
      strata_view_find ("functions", NULL), strata_sharing_get_query (sharing), NULL, sharing->cancellable, error);

  if (functions == NULL)
    return NULL;

  const StrataColumn *column = functions->sort;
  if (sharing->metric != NULL && (column = strata_metric_spec_find (functions, sharing->metric, error)) == NULL)
    return NULL;
  if (sharing->metric != NULL && column->metric == NULL)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” is not a sum of events, so stacks cannot show it."),
                 sharing->metric);
  return column != NULL ? column->metric : NULL;
}

/* Numbers the paths of functions: stacks that differ only in lines or addresses are one. */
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

/* The tools take no exponent. */
static void
append_value (GString *line, const StrataMetric *metric, gint64 value)
{
  char digits[256];

  if (metric->scale == 0)
    {
      g_string_append_printf (line, " %" G_GINT64_FORMAT, value);
      return;
    }
  g_string_append_printf (line, " %s", g_ascii_formatd (digits, sizeof digits, "%.9f", (double) value * metric->scale));
  while (line->str[line->len - 1] == '0')
    g_string_truncate (line, line->len - 1);
  if (line->str[line->len - 1] == '.')
    g_string_truncate (line, line->len - 1);
}

static void
write_lines (const StrataSharing *sharing, const StrataMetric *metric, const gint64 *by_stack, FILE *stream)
{
  StrataQuery *query = strata_sharing_get_query (sharing);
  StrataProfile *profile = strata_query_get_profile (query);
  StrataPaths *paths = strata_paths_get (profile, strata_query_get_settings (query));
  g_auto (StrataInterner) ids = { 0 };
  g_autofree guint32 *numbers = number_paths (paths, &ids);
  g_autofree guint64 *sums = g_new0 (guint64, ids.len);
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint32 stack = 0; stack < profile->stacks.len; stack++)
    sums[numbers[strata_paths_get_node (paths, stack)]] += by_stack[stack];
  for (guint32 stack = 0; stack < profile->stacks.len && !g_cancellable_is_cancelled (sharing->cancellable); stack++)
    {
      guint64 *sum = &sums[numbers[strata_paths_get_node (paths, stack)]];

      if (*sum == 0)
        continue;
      strata_append_folded_stack (g_string_truncate (line, 0), query, stack);
      if (line->len == 0)
        g_string_append (line, "<No stack>");
      append_value (line, metric, (gint64) *sum);
      fprintf (stream, "%s\n", line->str);
      *sum = 0;
    }
}

static gboolean
write_folded (const StrataSharing *sharing, FILE *stream, GError **error)
{
  StrataQuery *query = strata_sharing_get_query (sharing);
  StrataProfile *profile = strata_query_get_profile (query);
  GError *failure = NULL;
  const StrataMetric *metric = choose_metric (sharing, &failure);

  if (failure != NULL)
    g_propagate_error (error, failure);
  if (metric == NULL)
    return failure == NULL;

  StrataGrouping grouping = { STRATA_KIND_BIT (metric->kind), STRATA_FIELD_STACK, .n_keys = profile->stacks.len };
  g_autoptr (StrataTotals) totals = strata_totals_compute (query, &grouping, sharing->cancellable, error);
  const gint64 *by_stack = totals != NULL ? totals->sums[metric - strata_profile_get_metric (profile, 0)] : NULL;
  if (by_stack != NULL)
    write_lines (sharing, metric, by_stack, stream);
  return totals != NULL && !g_cancellable_set_error_if_cancelled (sharing->cancellable, error);
}

const StrataSharingFormat strata_folded_format = { "folded", N_ ("Folded Stacks"), "folded", write_folded };
