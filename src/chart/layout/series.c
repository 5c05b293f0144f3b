#include "chart/layout/series.h"

#include "analysis/compare/compare.h"
#include "analysis/query/measured.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_LISTED_METRICS 40
#define MAX_NAME_WIDTH 1500

/* Returns @query with the setting that compares in full. A chart draws both runs and their difference, even if the
 * tables show only some of these. */
static StrataQuery *
compare_fully (StrataQuery *query, GError **error)
{
  StrataSettings *settings = strata_query_get_settings (query);

  if (strata_settings_has (settings, STRATA_SETTING_COMPARE, "all"))
    return strata_query_ref (query);

  g_autoptr (StrataSettings) full = strata_settings_with (settings, STRATA_SETTING_COMPARE, NULL, NULL);
  return strata_query_new (strata_query_get_profile (query), strata_query_get_expression (query),
                           strata_query_get_range (query), full, NULL, error);
}

gboolean
strata_chart_compute_table (StrataChart *chart, const StrataChartSource *source, const StrataView *view,
                            GCancellable *cancellable, GError **error)
{
  const char *const *selection = strata_view_takes_selection (view) ? source->selection : NULL;

  if (source->n_queries > 1)
    chart->baseline = strata_query_ref (source->queries[0]);
  if (chart->table != NULL)
    return TRUE;

  g_autoptr (StrataQuery) query =
      chart->baseline ? compare_fully (chart->query, error) : strata_query_ref (chart->query);
  StrataQuery *queries[] = { chart->baseline != NULL ? chart->baseline : query, query };
  if (query != NULL)
    chart->table = strata_compare_view (view, queries, chart->baseline != NULL ? 2 : 1, selection, cancellable, error);
  return chart->table != NULL;
}

/* The metric's name in what the user typed. gprofng's "a.", for attributed, stands for whichever flavor suits. */
static const char *
skip_flavor (const char *text)
{
  return g_ascii_strncasecmp (text, "a.", 2) == 0 ? text + 2 : strata_column_key_parse_metric (text).name;
}

const StrataMetric *
strata_chart_find_metric (const StrataChart *chart, const char *id)
{
  const StrataProfile *profile = strata_query_get_profile (chart->query);

  for (guint i = 0; id != NULL && i < profile->metrics->len; i++)
    if (g_ascii_strcasecmp (strata_profile_get_metric (profile, i)->id, skip_flavor (id)) == 0)
      return strata_profile_get_metric (profile, i);
  return NULL;
}

static gboolean
is_chartable (const StrataColumn *column)
{
  return column->dup_text == NULL && column->unit != STRATA_UNIT_NUMBER && column->unit != STRATA_UNIT_ADDRESS;
}

static const StrataColumn *
find_named (const StrataTable *table, const char *id)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);

      if (is_chartable (column) && g_ascii_strcasecmp (column->id, id) == 0)
        return column;
    }
  return NULL;
}

static const StrataColumn *
find_with_flavor (const StrataTable *table, const char *name, StrataFlavor flavor)
{
  g_autofree char *id = strata_column_key_dup_id (&(StrataColumnKey){ name, flavor });

  return find_named (table, id);
}

/* The column that the user's @text means. It gets @flavor, or else the flavor that @text names, or else the table's. */
static const StrataColumn *
find_typed (const StrataTable *table, const char *text, StrataFlavor flavor)
{
  const char *name = skip_flavor (text);
  const StrataColumn *column = flavor == STRATA_FLAVOR_NONE ? find_named (table, text) : NULL;

  if (flavor == STRATA_FLAVOR_NONE && table->sort != NULL && table->sort->key.statistic == STRATA_STATISTIC_NONE)
    flavor = table->sort->key.flavor;
  if (column == NULL)
    column = find_with_flavor (table, name, flavor != STRATA_FLAVOR_NONE ? flavor : STRATA_FLAVOR_EXCLUSIVE);
  return column != NULL ? column : find_named (table, name);
}

/* @column in @flavor, if that is asked for and the table has it. */
static const StrataColumn *
change_flavor (const StrataTable *table, const StrataColumn *column, StrataFlavor flavor)
{
  StrataColumnKey key = column->key;

  key.flavor = flavor;

  const StrataColumn *changed = flavor != STRATA_FLAVOR_NONE ? strata_table_find_keyed_column (table, &key) : NULL;
  return changed != NULL ? changed : is_chartable (column) ? column : NULL;
}

static void
set_unknown_metric_error (const StrataTable *table, const char *metric, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  for (guint i = 0, n = 0; i < table->columns->len && n < MAX_LISTED_METRICS; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);

      if (is_chartable (column))
        g_string_append_printf (ids, "%s%s", n++ > 0 ? ", " : "", column->id);
    }
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("This chart has no metric “%s”. It has: %s."), metric,
               ids->len > 0 ? ids->str : _ ("none"));
}

gboolean
strata_chart_choose_column (StrataChart *chart, const char *metric, StrataFlavor flavor, GError **error)
{
  const StrataTable *table = chart->table;
  const StrataColumn *leading =
      table->sort != NULL && is_chartable (table->sort) ? table->sort : strata_table_find_leading_column (table);
  const StrataMetric *named = strata_chart_find_metric (chart, metric);

  if (metric != NULL)
    chart->column = find_typed (table, metric, flavor);
  else
    chart->column = leading != NULL ? change_flavor (table, leading, flavor) : NULL;
  if (metric != NULL && chart->column == NULL && (named == NULL || strata_query_measures (chart->query, named)))
    {
      set_unknown_metric_error (table, metric, error);
      return FALSE;
    }

  if (named != NULL && !strata_query_measures (chart->query, named)
      && (chart->column == NULL || strata_table_column_is_empty (table, chart->column)))
    chart->empty = g_strdup_printf (_ ("%s was not recorded."), named->title);
  else if (chart->column == NULL || table->n_rows == 0)
    chart->empty = g_strdup (table->why_empty != NULL ? table->why_empty->message : _ ("There are no events to show."));
  return TRUE;
}

char *
strata_chart_dup_axis_title (const StrataChart *chart, const char *title)
{
  StrataUnit shown = chart->column->unit;

  strata_unit_adopt (&shown, chart->column->unit_name);

  const char *unit = shown == STRATA_UNIT_OTHER ? chart->column->unit_name : NULL;

  return unit != NULL && strstr (title, unit) == NULL ? g_strdup_printf ("%s (%s)", title, unit) : g_strdup (title);
}

StrataSeries
strata_series_find (const StrataChart *chart)
{
  static const char *const calls[] = { "ioreadtime", "iowritetime", "iosynctime", "ioothertime", "ioerrortime" };
  StrataColumnKey key = chart->column->key;
  StrataColumnKey baseline = strata_column_key_with_role (&key, STRATA_ROLE_BASELINE, 0);
  StrataColumnKey change = strata_column_key_with_role (&key, STRATA_ROLE_CHANGE, 0);
  const StrataMetric *metric = chart->column->metric;
  const StrataColumn *columns[G_N_ELEMENTS (calls)];

  if (key.role != STRATA_ROLE_VALUE || key.uncertainty != STRATA_UNCERTAINTY_NONE)
    return (StrataSeries){ 0 };

  StrataSeries self = { strata_table_find_keyed_column (chart->table, &baseline),
                        strata_table_find_keyed_column (chart->table, &change) };
  if (self.baseline != NULL || metric == NULL || !strata_metric_spans_categories (metric)
      || (metric->kind != STRATA_KIND_IO && metric->kind != STRATA_KIND_CLOCK))
    return self;

  gboolean is_io = metric->kind == STRATA_KIND_IO;
  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      key.name = calls[i];
      columns[i] = strata_table_find_keyed_column (chart->table, &key);
    }
  self.n_parts = is_io ? strata_parts_list (chart->table, columns, G_N_ELEMENTS (columns), self.parts)
                       : strata_parts_list_states (chart->table, key, self.parts);
  if (self.n_parts + is_io < 2)
    self.n_parts = 0;
  return self;
}

StrataColor
strata_part_get_color (const StrataPart *part, const StrataPalette *palette)
{
  const StrataMetric *metric = part->column->metric;

  return metric != NULL ? strata_palette_get_category (palette, metric->kind, metric->first_category)
                        : palette->leftover;
}

char *
strata_part_describe (const StrataPart *part, const StrataChart *chart, guint row)
{
  g_autofree char *title = strata_part_dup_title (part);
  g_autofree char *value =
      part->except == NULL
          ? strata_table_format_cell (chart->table, part->column, row)
          : strata_format_value (part->column->unit, llround (strata_part_get_value (part, chart->table, row)));

  return g_strdup_printf (_ ("%s: %s"), title, value);
}

void
strata_series_fill_legend (const StrataSeries *self, const StrataPalette *palette, double fade, StrataLegend *legend)
{
  for (guint i = 0; i < self->n_parts; i++)
    {
      g_autofree char *title = strata_part_dup_title (&self->parts[i]);

      strata_legend_add (legend,
                         strata_color_mix (strata_part_get_color (&self->parts[i], palette), palette->background, fade),
                         title);
    }
}

void
strata_series_draw_parts (const StrataSeries *self, const StrataChart *chart, guint row, StrataScene *scene,
                          StrataBox box, double fade)
{
  double total = strata_chart_get_value (chart, chart->column, row), width = box.width;

  for (guint i = 0; i < self->n_parts && total > 0; i++)
    {
      StrataBox part =
          strata_box_cut_left (&box, strata_part_get_value (&self->parts[i], chart->table, row) / total * width);
      StrataColor color = strata_part_get_color (&self->parts[i], scene->palette);

      if (part.width >= 0.3)
        strata_scene_add_box (scene, part, strata_color_mix (color, scene->palette->background, fade));
    }
}

double
strata_chart_get_value (const StrataChart *chart, const StrataColumn *column, guint row)
{
  double value = column != NULL ? strata_table_get_real (chart->table, column, row) : 0;

  return isfinite (value) ? value : 0;
}

char *
strata_chart_format_cell (const StrataChart *chart, const StrataColumn *column, guint row)
{
  g_autofree char *value = strata_table_format_cell (chart->table, column, row);
  double fraction = strata_table_get_share (chart->table, column, row);
  g_autofree char *share = isfinite (fraction) && fraction != 0 ? strata_format_share (fraction) : NULL;

  return share != NULL ? g_strdup_printf ("%s (%s)", value, share) : g_steal_pointer (&value);
}

static void
append_value (GString *text, const StrataChart *chart, const StrataColumn *column, const char *title, guint row)
{
  g_autofree char *value = strata_chart_format_cell (chart, column, row);

  g_string_append_printf (text, "\n%s: %s", title, value);
}

char *
strata_series_describe (const StrataSeries *self, const StrataChart *chart, guint row)
{
  g_autofree char *name = strata_table_dup_label (chart->table, row);
  g_autofree char *line = strata_font_fit (STRATA_FONT_BODY, name, MAX_NAME_WIDTH, STRATA_SHORTEN_MIDDLE);
  GString *text = g_string_new (line);

  append_value (text, chart, chart->column,
                chart->column->metric && chart->table->parents ? chart->column->metric->title : chart->column->title,
                row);
  if (self->baseline != NULL)
    append_value (text, chart, self->baseline, _ ("Baseline"), row);
  if (self->delta != NULL)
    append_value (text, chart, self->delta,
                  strata_table_is_dimmed (chart->table, self->delta, row) ? _ ("Change, within noise") : _ ("Change"),
                  row);
  for (guint i = 0; i < self->n_parts; i++)
    if (strata_part_get_value (&self->parts[i], chart->table, row) > 0)
      {
        g_autofree char *part = strata_part_describe (&self->parts[i], chart, row);

        g_string_append_printf (text, "\n%s", part);
      }
  return g_string_free (text, FALSE);
}
