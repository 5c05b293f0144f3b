/* The bar chart: a horizontal bar for each of a table's first rows. */
#include "analysis/catalog.h"
#include "chart/layout/series.h"
#include "chart/scene/axis.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define DEFAULT_ROWS 25
#define ROW_HEIGHT 26
#define MIN_ROW_HEIGHT 20
#define MAX_ROW_HEIGHT 44
#define GAP 8
#define NOISE_OPACITY 0.4

typedef struct
{
  StrataOrder *order;
  const guint32 *rows;
  guint n_rows;
  StrataSeries series;
} Bars;

static void
bars_free (gpointer data)
{
  g_clear_pointer (&((Bars *) data)->order, strata_order_unref);
  g_free (data);
}

/* Unless a view is named, this is the default view of the metric's kind. With no metric either, it is that of the first
 * recorded kind that has one. The functions serve all other cases. */
static const StrataView *
choose_view (const StrataChart *chart, const StrataChartSource *source, GError **error)
{
  const StrataMetric *metric = strata_chart_find_metric (chart, source->metric);
  const char *id = source->view != NULL ? source->view
                   : metric != NULL     ? strata_kinds[metric->kind].default_view
                                        : NULL;

  for (StrataKind kind = 0; kind < STRATA_N_KINDS && id == NULL && metric == NULL; kind++)
    {
      const StrataEvents *events = strata_profile_find_events (strata_query_get_profile (chart->query), kind);

      if (events != NULL && events->chunks->len > 0)
        id = strata_kinds[kind].default_view;
    }
  return id != NULL ? strata_view_find (id, error) : &strata_functions_view;
}

static StrataOrder *
sort_rows (const StrataChart *chart, GCancellable *cancellable, GError **error)
{
  StrataOrderSpec spec = strata_order_spec_for (chart->table);

  if (chart->table->sort != NULL)
    spec = (StrataOrderSpec){ STRATA_SORT_COLUMN, chart->column };
  return strata_order_compute (chart->table, &spec, cancellable, error);
}

static gboolean
is_blank (const StrataChart *chart, const Bars *self, guint row)
{
  return strata_chart_get_value (chart, chart->column, row) == 0
         && strata_chart_get_value (chart, self->series.baseline, row) == 0;
}

static gboolean
prepare (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  Bars *self = chart->data = g_new0 (Bars, 1);
  const StrataView *view = choose_view (chart, source, error);

  if (view == NULL || !strata_chart_compute_table (chart, source, view, cancellable, error)
      || !strata_chart_choose_column (chart, source->metric, STRATA_FLAVOR_NONE, error))
    return FALSE;
  if (chart->empty != NULL)
    return TRUE;

  self->order = source->order != NULL ? strata_order_ref (source->order) : sort_rows (chart, cancellable, error);
  if (self->order == NULL)
    return FALSE;
  self->series = strata_series_find (chart);
  self->rows = strata_order_get_children (self->order, STRATA_TOTAL_ROW, &self->n_rows);
  while (self->n_rows > 1 && is_blank (chart, self, self->rows[self->n_rows - 1]))
    self->n_rows--;

  view = chart->table->view;
  chart->title = view != NULL ? g_strdup_printf (_ ("%s by %s"), _ (view->title), chart->column->title)
                              : g_strdup (chart->column->title);
  return TRUE;
}

static double
get_height (const StrataChart *chart, const StrataViewport *viewport)
{
  const Bars *self = chart->data;

  return MAX (MIN (self->n_rows, DEFAULT_ROWS), 2) * (self->series.baseline != NULL ? 1.3 : 1) * ROW_HEIGHT
         + STRATA_RULER_HEIGHT + 3 * STRATA_LINE_HEIGHT;
}

static char *
format_value (const StrataChart *chart, guint row)
{
  const Bars *self = chart->data;

  if (self->series.baseline == NULL)
    return strata_chart_format_cell (chart, chart->column, row);

  g_autofree char *before = strata_table_format_cell (chart->table, self->series.baseline, row);
  g_autofree char *after = strata_table_format_cell (chart->table, chart->column, row);
  if (self->series.delta == NULL || self->series.delta->low == NULL)
    return g_strdup_printf ("%s → %s", before, after);

  g_autofree char *change = strata_table_format_cell (chart->table, self->series.delta, row);
  return g_strdup_printf ("%s → %s: %s", before, after, change);
}

/* The end of a bar's whisker, or of the bar if it has none. @column may be NULL. */
static double
get_whisker_end (const StrataChart *chart, const StrataColumn *column, guint row)
{
  double value = strata_chart_get_value (chart, column, row);

  return value + copysign (strata_chart_get_value (chart, column != NULL ? column->spread : NULL, row), value);
}

typedef struct
{
  double name_width, value_width;
  double low, high;
} Extent;

static Extent
measure (const StrataChart *chart, guint n_rows)
{
  const Bars *self = chart->data;
  Extent extent = { 0 };

  for (guint i = 0; i < n_rows; i++)
    {
      g_autofree char *name = strata_table_dup_label (chart->table, self->rows[i]);
      g_autofree char *text = format_value (chart, self->rows[i]);
      double value = get_whisker_end (chart, chart->column, self->rows[i]);
      double baseline = get_whisker_end (chart, self->series.baseline, self->rows[i]);

      extent.name_width = fmax (extent.name_width, ceil (strata_font_measure (STRATA_FONT_BODY, name)));
      extent.value_width = fmax (extent.value_width, ceil (strata_font_measure (STRATA_FONT_SMALL, text)));
      extent.low = fmin (extent.low, fmin (value, baseline));
      extent.high = fmax (extent.high, fmax (value, baseline));
    }
  return extent;
}

static StrataBox
place_bar (const StrataScale *scale, StrataBox row, double value)
{
  double zero = strata_scale_get_fraction (scale, 0), end = strata_scale_get_fraction (scale, value);

  return (StrataBox){ row.x + fmin (zero, end) * row.width, row.y,
                      value != 0 ? fmax (fabs (end - zero) * row.width, 1) : 0, row.height };
}

/* Draws a line one standard deviation of the repeated runs to each side of the bar's end. Returns where the bar or that
 * whisker ends. */
static double
draw_whisker (const StrataChart *chart, StrataScene *scene, const StrataScale *scale, StrataBox room,
              const StrataColumn *column, guint row)
{
  double value = strata_chart_get_value (chart, column, row),
         spread = strata_chart_get_value (chart, column->spread, row);
  double left = room.x + fmax (strata_scale_get_fraction (scale, value - spread), 0) * room.width;
  double right = room.x + strata_scale_get_fraction (scale, value + spread) * room.width;
  double middle = round (room.y + room.height / 2);
  StrataBox bar = place_bar (scale, room, value);

  if (spread > 0)
    {
      strata_scene_add_box (scene, (StrataBox){ left, middle, right - left, 1 }, scene->palette->text);
      strata_scene_add_box (scene, (StrataBox){ round (left), middle - 2, 1, 5 }, scene->palette->text);
      strata_scene_add_box (scene, (StrataBox){ round (right), middle - 2, 1, 5 }, scene->palette->text);
    }
  return fmax (bar.x + bar.width, right);
}

static void
draw_bar (const StrataChart *chart, StrataScene *scene, const StrataScale *scale, StrataBox line, guint row,
          double value_width)
{
  const Bars *self = chart->data;
  StrataBox room = strata_box_inset (line, 0, round (line.height * 0.16));
  gboolean is_noise = self->series.delta != NULL && strata_table_is_dimmed (chart->table, self->series.delta, row);
  double opacity = is_noise ? NOISE_OPACITY : 1, end = 0;
  g_autofree char *text = format_value (chart, row);

  if (self->series.baseline != NULL)
    {
      StrataBox above = strata_box_cut_top (&room, round (room.height * 0.4));

      strata_scene_add_rounded (scene,
                                place_bar (scale, above, strata_chart_get_value (chart, self->series.baseline, row)),
                                strata_color_with_alpha (scene->palette->neutral, opacity));
      end = draw_whisker (chart, scene, scale, above, self->series.baseline, row);
    }

  StrataBox bar = place_bar (scale, room, strata_chart_get_value (chart, chart->column, row));
  if (self->series.n_parts > 0)
    strata_series_draw_parts (&self->series, chart, row, scene, bar, 0);
  else
    strata_scene_add_rounded (
        scene, bar,
        strata_color_with_alpha (strata_palette_get_metric (scene->palette, chart->column->metric), opacity));

  line.x = fmax (end, draw_whisker (chart, scene, scale, room, chart->column, row)) + STRATA_TICK_GAP;
  line.width = value_width;
  strata_scene_add_text (
      scene, line, text,
      (StrataTextStyle){ STRATA_FONT_SMALL, is_noise ? scene->palette->dim_text : scene->palette->text });
}

static void
draw_legend (const StrataChart *chart, StrataScene *scene, StrataBox *box)
{
  const Bars *self = chart->data;
  g_autoptr (StrataLegend) legend = strata_legend_new ();

  strata_series_fill_legend (&self->series, scene->palette, 0, legend);
  if (self->series.baseline != NULL)
    strata_legend_add (legend, scene->palette->neutral, _ ("Baseline"));
  if (self->series.n_parts == 0)
    strata_legend_add (legend, strata_palette_get_metric (scene->palette, chart->column->metric),
                       self->series.baseline != NULL ? _ ("This Run") : chart->column->title);
  if (self->series.delta != NULL && self->series.delta->dimmed != NULL)
    strata_legend_add (
        legend,
        strata_color_with_alpha (strata_palette_get_metric (scene->palette, chart->column->metric), NOISE_OPACITY),
        _ ("Change Within Noise"));
  strata_legend_draw (legend, scene, box, 2);
}

static char *
dup_caption (const StrataChart *chart, guint n_shown)
{
  const Bars *self = chart->data;
  g_autofree char *title = strata_chart_dup_axis_title (chart, chart->column->title);
  g_autofree char *total = strata_table_format_cell (chart->table, chart->column, STRATA_TOTAL_ROW);
  GString *caption = g_string_new (title);

  if (isfinite (strata_table_get_share (chart->table, chart->column, STRATA_TOTAL_ROW)))
    g_string_append_printf (caption, _ (" · %s in all"), total);
  if (n_shown < self->n_rows)
    g_string_append_printf (caption, _ (" · the first %u of %u rows"), n_shown, self->n_rows);
  return g_string_free (caption, FALSE);
}

static void
draw (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box, GCancellable *cancellable)
{
  const Bars *self = chart->data;

  draw_legend (chart, scene, &box);

  double height = box.height - STRATA_LINE_HEIGHT - STRATA_RULER_HEIGHT;
  guint n_rows = MIN (self->n_rows, viewport->height > 0 ? (guint) fmax (height / MIN_ROW_HEIGHT, 1) : DEFAULT_ROWS);
  Extent extent = measure (chart, n_rows);
  double name_width = fmin (extent.name_width, round (box.width * 0.4));
  g_autofree char *caption = dup_caption (chart, n_rows);

  strata_axis_draw_title (scene, &box, name_width, caption);
  strata_box_cut_bottom (&box, STRATA_RULER_HEIGHT);

  StrataBox names = strata_box_cut_left (&box, name_width + GAP);
  strata_box_cut_right (&box, extent.value_width + STRATA_TICK_GAP);
  StrataScale scale = strata_scale_fit_column (chart->column, extent.low, extent.high, box.width / 80);
  double row_height = floor (fmin (box.height / MAX (n_rows, 1), MAX_ROW_HEIGHT));

  strata_axis_draw_bottom (scene, &scale, box);
  for (guint i = 0; i < n_rows; i++)
    {
      g_autofree char *name = strata_table_dup_label (chart->table, self->rows[i]);
      StrataBox line = strata_box_cut_top (&box, row_height);

      strata_scene_add_text (scene, (StrataBox){ names.x, line.y, name_width, line.height }, name,
                             (StrataTextStyle){ STRATA_FONT_BODY, scene->palette->text, 1, STRATA_SHORTEN_MIDDLE });
      draw_bar (chart, scene, &scale, line, self->rows[i], extent.value_width);
      strata_scene_add_hit (scene, (StrataBox){ names.x, line.y, names.width + line.width, line.height },
                            STRATA_HIT_ROW, self->rows[i]);
    }
}

static char *
describe (const StrataChart *chart, const StrataHit *hit)
{
  return strata_series_describe (&((const Bars *) chart->data)->series, chart, hit->index);
}

const StrataChartKind strata_bars_chart = { "bars", N_ ("Bar Chart"), prepare,   get_height,
                                            draw,   describe,         bars_free, .compares = TRUE };
