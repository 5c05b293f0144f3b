/* A histogram: upright bars for a table's rows, in the table's own order. */
#include "analysis/catalog.h"
#include "chart/layout/series.h"
#include "chart/scene/axis.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_SERIES 5
#define MAX_BAR_WIDTH 72
#define COMPACT_HEIGHT 132

/* Counts of calls that belong together, and are stacked. */
static const char *const call_counts[MAX_SERIES] = { "ioreadcnt", "iowritecnt", "iosynccnt", "ioothercnt",
                                                     "ioerrorcnt" };

typedef struct
{
  StrataPart series[MAX_SERIES];
  guint n_series;
  const StrataColumn *baseline;
  guint first_row, n_rows; /* the rows to draw, which leave out the empty ones at either end */
} Histogram;

/* Unless a view is named, this is the sizes of the metric's kind, or with no metric those of the first recorded kind.
 */
static const StrataView *
choose_view (const StrataChart *chart, const StrataChartSource *source, GError **error)
{
  const StrataMetric *metric = strata_chart_find_metric (chart, source->metric);
  const char *id = source->view != NULL ? source->view : metric != NULL ? strata_kinds[metric->kind].size_view : NULL;

  for (StrataKind kind = 0; kind < STRATA_N_KINDS && id == NULL && metric == NULL; kind++)
    if (strata_profile_find_events (strata_query_get_profile (chart->query), kind) != NULL)
      id = strata_kinds[kind].size_view;
  return id != NULL ? strata_view_find (id, error) : &strata_io_sizes_view;
}

static void
choose_series (const StrataChart *chart, Histogram *self, gboolean is_named)
{
  const StrataColumn *columns[MAX_SERIES];
  gboolean is_call_count = FALSE;

  self->baseline = strata_series_find (chart).baseline;
  for (guint i = 0; i < MAX_SERIES; i++)
    {
      columns[i] = strata_table_find_column (chart->table, call_counts[i]);
      is_call_count |= columns[i] == chart->column;
    }
  self->n_series = strata_parts_list (chart->table, columns, MAX_SERIES, self->series);
  if (is_named || !is_call_count || self->baseline != NULL || self->n_series == 0)
    {
      self->series[0] = (StrataPart){ chart->column };
      self->n_series = 1;
    }
}

static double
sum_row (const StrataChart *chart, guint row)
{
  const Histogram *self = chart->data;
  double sum = 0;

  for (guint i = 0; i < self->n_series; i++)
    sum += strata_part_get_value (&self->series[i], chart->table, row);
  return fmax (sum, strata_chart_get_value (chart, self->baseline, row));
}

static gboolean
prepare (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  Histogram *self = chart->data = g_new0 (Histogram, 1);
  const StrataView *view = choose_view (chart, source, error);

  if (view == NULL || !strata_chart_compute_table (chart, source, view, cancellable, error)
      || !strata_chart_choose_column (chart, source->metric, STRATA_FLAVOR_NONE, error))
    return FALSE;

  view = chart->table->view;
  if (view != NULL)
    chart->title =
        g_strjoin (": ", _ (view->title),
                   strata_view_takes_selection (view) && source->selection ? source->selection[0] : NULL, NULL);
  if (chart->empty != NULL)
    return TRUE;

  choose_series (chart, self, source->metric != NULL);
  self->n_rows = chart->table->n_rows;
  while (self->n_rows > 1 && sum_row (chart, self->n_rows - 1) == 0)
    self->n_rows--;
  for (; self->n_rows > 1 && sum_row (chart, self->first_row) == 0; self->n_rows--)
    self->first_row++;
  return TRUE;
}

static double
get_height (const StrataChart *chart, const StrataViewport *viewport)
{
  return viewport->is_figure ? 420 : COMPACT_HEIGHT;
}

static StrataColor
get_color (const StrataScene *scene, const Histogram *self, guint series)
{
  return self->n_series > 1 ? strata_part_get_color (&self->series[series], scene->palette)
                            : strata_palette_get_metric (scene->palette, self->series[series].column->metric);
}

/* Any value above 0 gets a bar at least a pixel high, so that rare cases show. */
static StrataBox
cut_bar (StrataBox *room, double height)
{
  return strata_box_cut_bottom (room, height > 0 ? fmax (round (height), 1) : 0);
}

static void
draw_bucket (const StrataChart *chart, StrataScene *scene, const StrataScale *scale, StrataBox slot, guint row)
{
  const Histogram *self = chart->data;
  StrataBox room =
      strata_box_inset (slot, slot.width > 4 ? fmax (slot.width * 0.1, (slot.width - MAX_BAR_WIDTH) / 2) : 0, 0);
  double unit = slot.height / scale->high;

  if (self->baseline != NULL)
    {
      StrataBox left = strata_box_cut_left (&room, room.width / 2);

      strata_scene_add_box (scene, cut_bar (&left, strata_chart_get_value (chart, self->baseline, row) * unit),
                            scene->palette->neutral);
    }
  for (guint i = 0; i < self->n_series; i++)
    strata_scene_add_box (scene, cut_bar (&room, strata_part_get_value (&self->series[i], chart->table, row) * unit),
                          get_color (scene, self, i));
  strata_scene_add_hit (scene, slot, STRATA_HIT_ROW, row);
}

static void
draw_value (const StrataChart *chart, StrataScene *scene, const StrataScale *scale, StrataBox slot, guint row)
{
  const Histogram *self = chart->data;
  double sum = sum_row (chart, row);
  g_autofree char *text = self->n_series == 1 ? strata_table_format_cell (chart->table, self->series[0].column, row)
                                              : g_strdup_printf ("%'.0f", sum);

  slot.y += slot.height * (1 - sum / scale->high) - STRATA_LINE_HEIGHT;
  slot.height = STRATA_LINE_HEIGHT;
  if (sum > 0 && self->baseline == NULL && strata_font_measure (STRATA_FONT_SMALL, text) <= slot.width)
    strata_scene_add_text (scene, slot, text, (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->text, 0.5 });
}

static void
draw_tick (StrataScene *scene, StrataBox ruler, double x, double width, const char *label)
{
  strata_scene_add_box (scene, (StrataBox){ round (x), ruler.y, 1, 4 }, scene->palette->rule);
  strata_scene_add_text (scene, (StrataBox){ fmin (x - width / 2, scene->width - width), ruler.y + 5, width, 14 },
                         label, (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text, 0.5 });
}

/* Writes "4 KiB" rather than "4.00 KiB". */
static char *
format_edge (const StrataColumn *edges, double edge)
{
  StrataScale scale = strata_scale_fit (edges->unit, 0, edge, 1);

  scale.step = edge;
  scale.precision = fmod (edge, scale.divisor) == 0 || edge >= 10 * scale.divisor ? scale.divisor : scale.divisor / 10;
  return strata_scale_format (&scale, edge);
}

static char *
dup_label (const StrataChart *chart, const StrataColumn *edges, guint row)
{
  return edges != NULL ? format_edge (edges, strata_chart_get_value (chart, edges, row))
                       : strata_table_dup_name (chart->table, row);
}

static double
measure_labels (const StrataChart *chart, const StrataColumn *edges)
{
  const Histogram *self = chart->data;
  double width = 0;

  for (guint i = 0; i < self->n_rows; i += self->n_rows / 100 + 1)
    {
      g_autofree char *label = dup_label (chart, edges, self->first_row + i);

      width = fmax (width, strata_font_measure (STRATA_FONT_SMALL, label));
    }
  return fmin (width, 140) + 8;
}

/* Where the buckets' names do not fit under them, the edges between them are labelled instead. */
static void
draw_labels (const StrataChart *chart, StrataScene *scene, StrataBox ruler)
{
  const Histogram *self = chart->data;
  double slot = fmax (ruler.width / self->n_rows, 1e-3);
  const StrataColumn *edges =
      measure_labels (chart, NULL) > slot ? strata_table_find_column (chart->table, "max") : NULL;
  double width = measure_labels (chart, edges);

  for (guint i = 0; i < self->n_rows; i += (guint) ceil (width / slot))
    {
      g_autofree char *label = dup_label (chart, edges, self->first_row + i);
      double x = ruler.x + (i + (edges != NULL ? 1 : 0.5)) * slot;

      if (x + width / 4 <= scene->width || i == 0)
        draw_tick (scene, ruler, x, width, label);
    }
}

static void
draw_captions (const StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox *box)
{
  const Histogram *self = chart->data;
  g_autoptr (StrataLegend) legend = strata_legend_new ();
  StrataSubject subject = chart->table->row_kind->subject;

  if (self->baseline != NULL)
    strata_legend_add (legend, scene->palette->neutral, self->baseline->title);
  for (guint i = 0; i < self->n_series; i++)
    {
      g_autofree char *name = strata_part_dup_title (&self->series[i]);

      strata_legend_add (legend, get_color (scene, self, i), name);
    }
  strata_legend_draw (legend, scene, box, 2);
  if (!viewport->is_figure)
    return;

  g_autofree char *title = strata_chart_dup_axis_title (chart, self->n_series > 1 ? _ ("Calls") : chart->column->title);
  strata_axis_draw_title (scene, box, 0,
                          subject == STRATA_SUBJECT_SIZE       ? _ ("Size")
                          : subject == STRATA_SUBJECT_DURATION ? _ ("Duration")
                                                               : "");
  strata_scene_add_text (scene, strata_box_cut_top (box, STRATA_LINE_HEIGHT), title,
                         (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text });
}

static char *
describe (const StrataChart *chart, const StrataHit *hit)
{
  const Histogram *self = chart->data;
  g_autofree char *name = strata_table_dup_name (chart->table, hit->index);
  GString *text = g_string_new (name);

  for (guint i = 0; i < self->n_series + (self->baseline != NULL); i++)
    {
      StrataPart part = i < self->n_series ? self->series[i] : (StrataPart){ self->baseline };
      g_autofree char *line = strata_part_describe (&part, chart, hit->index);

      g_string_append_printf (text, "\n%s", line);
    }
  return g_string_free (text, FALSE);
}

static guint
find_tallest (const StrataChart *chart)
{
  const Histogram *self = chart->data;
  guint tallest = self->first_row;

  for (guint row = self->first_row; row < self->first_row + self->n_rows; row++)
    tallest = sum_row (chart, row) > sum_row (chart, tallest) ? row : tallest;
  return tallest;
}

static void
draw (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box, GCancellable *cancellable)
{
  const Histogram *self = chart->data;
  gboolean is_tall = viewport->is_figure || box.height > COMPACT_HEIGHT + 40;
  double most = sum_row (chart, find_tallest (chart));

  if (is_tall && !viewport->is_figure)
    box = strata_box_inset (box, 12, 4);
  draw_captions (chart, viewport, scene, &box);
  strata_box_cut_top (&box, is_tall ? STRATA_LINE_HEIGHT : 8);

  StrataBox ruler = strata_box_cut_bottom (&box, is_tall ? STRATA_RULER_HEIGHT : 20);
  StrataScale scale = strata_scale_fit_column (chart->column, 0, most, sqrt (box.height) / 3);
  double axis_width = strata_box_cut_left (&box, strata_scale_measure (&scale)).width;

  strata_box_cut_left (&ruler, axis_width);
  strata_axis_draw_left (scene, &scale, box, axis_width);
  for (guint i = 0; i < self->n_rows; i++)
    {
      StrataBox slot = { box.x + box.width * i / self->n_rows, box.y, box.width / self->n_rows, box.height };

      draw_bucket (chart, scene, &scale, slot, self->first_row + i);
      if (is_tall && slot.width > 12)
        draw_value (chart, scene, &scale, slot, self->first_row + i);
    }
  draw_labels (chart, scene, ruler);

  g_autofree char *tallest = describe (chart, &(StrataHit){ .index = find_tallest (chart) });
  g_autofree char *summary = g_strdup_printf (_ ("The tallest bar is %s"), tallest);
  strata_scene_set_summary (scene, summary);
}

const StrataChartKind strata_sizes_chart = { "sizes", N_ ("Histogram"), prepare, get_height,
                                             draw,    describe,         g_free,  .compares = TRUE };
