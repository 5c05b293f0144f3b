/* The chart of how one function's or call's value varies across ranks and threads: in their order, sorted, and as a
 * histogram. */
#include "analysis/catalog.h"
#include "analysis/code/counted-threads.h"
#include "analysis/compare/compare.h"
#include "analysis/compare/compared-table.h"
#include "base/units.h"
#include "chart/layout/series.h"
#include "chart/scene/axis.h"
#include "chart/scene/stacked-columns.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define PANEL_GAP 22
#define MAX_BINS 24

typedef struct
{
  guint row;
  double value;
} Point;

typedef struct
{
  gboolean of_ranks; /* a point is a whole rank, not a thread */
  guint n_points;
  Point *in_order, *sorted;
  double mean;
  StrataScale bins; /* a bin for each step */
  guint n_bins;
  guint counts[2 * MAX_BINS];
  guint n_baseline_points; /* 0 outside a comparison */
  Point *baseline_in_order, *baseline_sorted;
  double baseline_mean;
} Spread;

static void
spread_free (gpointer data)
{
  Spread *self = data;

  g_free (self->in_order);
  g_free (self->sorted);
  g_free (self->baseline_in_order);
  g_free (self->baseline_sorted);
  g_free (self);
}

static int
compare_values (gconstpointer a, gconstpointer b, gpointer data)
{
  const Point *first = a, *second = b;

  return (first->value > second->value) - (first->value < second->value);
}

static void
count_bins (Spread *self, const StrataColumn *column)
{
  double least = self->sorted[0].value, most = self->sorted[self->n_points - 1].value;
  StrataScale whole = strata_scale_fit_column (column, least, most, 1);
  StrataScale fine = strata_scale_fit_column (column, 0, fmax (most - least, fabs (most) / 100),
                                              CLAMP (2 * sqrt (self->n_points), 6, MAX_BINS));

  self->bins = (StrataScale){ floor (least / fine.step) * fine.step, 0, fine.step, whole.divisor, whole.suffix };
  self->n_bins = (guint) fmin ((most - self->bins.low) / fine.step + 1, G_N_ELEMENTS (self->counts));
  self->bins.high = self->bins.low + self->n_bins * fine.step;
  for (guint i = 0; i < self->n_points; i++)
    self->counts[(guint) CLAMP ((self->sorted[i].value - self->bins.low) / fine.step, 0, self->n_bins - 1)]++;
}

static Point *
sort_points (const Point *points, guint n_points, double *mean)
{
  Point *sorted = g_memdup2 (points, n_points * sizeof (Point));

  for (guint i = 0; i < n_points; i++)
    *mean += points[i].value / n_points;
  g_qsort_with_data (sorted, (int) n_points, sizeof (Point), compare_values, NULL);
  return sorted;
}

/* Only threads that have the metric somewhere are counted. A GPU stream never has CPU time, for example, so its 0 is no
 * imbalance. */
static gboolean
collect_points (StrataChart *chart, Spread *self, GCancellable *cancellable, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (chart->query);
  const StrataMetric *metric = chart->column->metric;
  g_autoptr (StrataTotals) counted_threads = strata_counted_threads_compute (chart->query, cancellable, error);

  if (counted_threads == NULL)
    return FALSE;

  const gint64 *totals =
      metric != NULL ? counted_threads->sums[strata_profile_get_metric_index (profile, metric)] : NULL;
  const StrataColumn *baseline = strata_series_find (chart).baseline;
  const StrataColumn *ranks = self->of_ranks ? strata_table_find_column (chart->table, "rank") : NULL;

  self->in_order = g_new0 (Point, chart->table->n_rows);
  self->baseline_in_order = g_new0 (Point, chart->table->n_rows);
  for (guint row = 0; row < chart->table->n_rows; row++)
    {
      guint own_row;
      const StrataTable *own = strata_compare_get_own (chart->table, row, &own_row);
      gboolean counts = own_row != STRATA_NONE && (totals == NULL || totals[own->keys[own_row]] != 0);
      double before = baseline != NULL && !strata_compare_row_is_new (chart->table, row)
                          ? strata_table_get_real (chart->table, baseline, row)
                          : NAN;

      /* A launcher is no point, even if only the baseline has one. */
      if (own_row != STRATA_NONE
              ? strata_profile_is_launcher_thread (profile, own->keys[own_row])
              : ranks != NULL && strata_table_get_value (chart->table, ranks, row) == STRATA_NOT_RECORDED)
        continue;
      if (counts)
        self->in_order[self->n_points++] = (Point){ row, strata_chart_get_value (chart, chart->column, row) };
      if (!isnan (before) && (counts || own_row == STRATA_NONE || before != 0))
        self->baseline_in_order[self->n_baseline_points++] = (Point){ row, before };
    }
  self->sorted = sort_points (self->in_order, self->n_points, &self->mean);
  self->baseline_sorted = sort_points (self->baseline_in_order, self->n_baseline_points, &self->baseline_mean);
  return TRUE;
}

/* A context that names things by their numbers in this run cannot be compared. */
static gboolean
compute_table (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  gboolean compares =
      source->n_queries > 1
      && (source->context == NULL
          || strata_compare_check_filter (strata_query_get_profile (chart->query), source->context, NULL));
  g_autoptr (StrataQuery) baseline =
      compares ? strata_query_narrow (source->queries[0], source->context, cancellable, NULL) : NULL;
  g_autoptr (StrataQuery) query = strata_query_narrow (chart->query, source->context, cancellable, error);
  StrataChartSource narrowed = { (StrataQuery *[]){ baseline, query }, baseline != NULL ? 2 : 0,
                                 .selection = source->context != NULL ? NULL : source->selection };
  StrataChart within = { .query = query };
  gboolean succeeded =
      query != NULL && strata_chart_compute_table (&within, &narrowed, &strata_ranks_view, cancellable, error);

  chart->table = within.table;
  chart->baseline = within.baseline;
  return succeeded;
}

static gboolean
prepare (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  Spread *self = chart->data = g_new0 (Spread, 1);

  self->of_ranks = strata_profile_has_job (strata_query_get_profile (chart->query));
  if (!compute_table (chart, source, cancellable, error)
      || !strata_chart_choose_column (chart, source->metric, STRATA_FLAVOR_NONE, error)
      || (chart->empty == NULL && !collect_points (chart, self, cancellable, error)))
    return FALSE;
  if (self->n_points == 0)
    {
      chart->empty = chart->empty != NULL ? chart->empty
                                          : g_strdup (self->of_ranks ? _ ("No rank has a value to show.")
                                                                     : _ ("No thread has a value to show."));
      return TRUE;
    }

  g_autofree char *context = source->selection != NULL ? g_strjoinv (" → ", (GStrv) source->selection) : g_strdup ("");
  chart->title =
      *context != '\0'
          ? g_strdup_printf (self->of_ranks ? _ ("%s of %s across Ranks") : _ ("%s of %s across Threads"),
                             chart->column->title, context)
          : g_strdup_printf (self->of_ranks ? _ ("%s across Ranks") : _ ("%s across Threads"), chart->column->title);
  count_bins (self, chart->column);
  return TRUE;
}

static double
get_height (const StrataChart *chart, const StrataViewport *viewport)
{
  return 560;
}

static char *
format_amount (const StrataChart *chart, double value)
{
  return strata_format_amount (chart->column->unit, chart->column->unit_name, value);
}

/* Draws a panel's title and scale, and returns the area to plot in. A ruler's height is left free below that. */
static StrataBox
begin_panel (StrataScene *scene, StrataBox box, const char *title, const char *unit_title, const StrataColumn *column,
             double least, double most, StrataScale *scale)
{
  StrataBox heading = strata_box_cut_top (&box, STRATA_LINE_HEIGHT);

  strata_scene_add_text (scene, strata_box_cut_left (&heading, strata_font_measure (STRATA_FONT_HEADING, title) + 10),
                         title, (StrataTextStyle){ STRATA_FONT_HEADING, scene->palette->text });
  strata_scene_add_text (scene, heading, unit_title, (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text });
  strata_box_cut_top (&box, 10);
  strata_box_cut_bottom (&box, STRATA_RULER_HEIGHT);
  *scale = strata_scale_fit_column (column, least, most, box.height / 36);

  double axis_width = strata_box_cut_left (&box, strata_scale_measure (scale)).width;
  strata_axis_draw_left (scene, scale, box, axis_width);
  return box;
}

/* Where several threads share a column of pixels, it is solid up to their least value and pale up to their greatest. */
static void
draw_points (const StrataChart *chart, StrataScene *scene, StrataBox plot, const StrataScale *scale,
             const Point *points)
{
  const Spread *self = chart->data;
  guint n_columns = MIN (self->n_points, (guint) plot.width);
  double width = plot.width / MAX (n_columns, 1), gap = width >= 4 ? fmax (width * 0.1, (width - 60) / 2) : 0;
  StrataColor color = strata_palette_get_metric (scene->palette, chart->column->metric);
  g_autoptr (StrataStackedColumns) columns = strata_stacked_columns_new (scene, plot);

  for (guint64 i = 0; i < n_columns; i++)
    {
      const Point *least = points + i * self->n_points / n_columns, *most = least;
      double x = plot.x + (double) i * width;

      for (const Point *point = least; point < points + (i + 1) * self->n_points / n_columns; point++)
        {
          least = point->value < least->value ? point : least;
          most = point->value > most->value ? point : most;
        }
      strata_stacked_columns_begin (columns, x + gap, x + width - gap);
      strata_stacked_columns_add_part (columns, strata_scale_get_fraction (scale, least->value), color, NULL);
      strata_stacked_columns_add_part (columns, (most->value - least->value) / (scale->high - scale->low),
                                       strata_color_with_alpha (color, 0.45), NULL);
      strata_scene_add_hit (scene, (StrataBox){ x, plot.y, width, plot.height }, STRATA_HIT_ROW, most->row);
    }
}

static void
draw_names (const StrataChart *chart, StrataScene *scene, StrataBox plot, const Point *points)
{
  const Spread *self = chart->data;
  g_autofree char *last = strata_table_dup_label (chart->table, self->in_order[self->n_points - 1].row);
  double width = fmin (strata_font_measure (STRATA_FONT_SMALL, last) + 16, plot.width),
         slot = plot.width / self->n_points;
  guint step = (guint) ceil (width / fmax (slot, 1e-6));

  for (guint i = slot < width ? step / 2 : 0; i < self->n_points; i += MAX (step, 1))
    {
      g_autofree char *name = strata_table_dup_label (chart->table, points[i].row);
      double x = plot.x + (i + 0.5) * slot, y = plot.y + plot.height;

      if (x + width / 2 > plot.x + plot.width + 8)
        break;
      strata_scene_add_box (scene, (StrataBox){ round (x), y, 1, 4 }, scene->palette->rule);
      strata_scene_add_text (
          scene, (StrataBox){ x - width / 2, y + 6, width, 16 }, name,
          (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text, 0.5, STRATA_SHORTEN_MIDDLE });
    }
}

static void
draw_threads (const StrataChart *chart, StrataScene *scene, StrataBox box, const char *title, const Point *points,
              const Point *baseline)
{
  const Spread *self = chart->data;
  g_autofree char *unit_title = strata_chart_dup_axis_title (chart, chart->column->title);
  StrataScale scale;
  StrataBox plot =
      begin_panel (scene, box, title, unit_title, chart->column, self->sorted[0].value,
                   fmax (self->sorted[self->n_points - 1].value,
                         self->n_baseline_points > 0 ? self->baseline_sorted[self->n_baseline_points - 1].value : 0),
                   &scale);
  double y = round (plot.y + plot.height * (1 - strata_scale_get_fraction (&scale, self->mean)));

  draw_points (chart, scene, plot, &scale, points);
  for (guint i = 0; i < self->n_baseline_points; i++)
    strata_scene_add_box (
        scene,
        (StrataBox){ plot.x + i * plot.width / self->n_baseline_points,
                     round (plot.y + plot.height * (1 - strata_scale_get_fraction (&scale, baseline[i].value))) - 1,
                     plot.width / self->n_baseline_points, 2 },
        scene->palette->text);
  strata_scene_add_box (scene, (StrataBox){ plot.x, y - 1, plot.width, 2 }, scene->palette->match);
  draw_names (chart, scene, plot, points);
}

static void
draw_histogram (const StrataChart *chart, StrataScene *scene, StrataBox box)
{
  const Spread *self = chart->data;
  g_autofree char *metric = strata_chart_dup_axis_title (chart, chart->column->title);
  g_autofree char *unit_title = g_strdup_printf (self->of_ranks ? _ ("Ranks by %s") : _ ("Threads by %s"), metric);
  g_autofree char *longest = strata_scale_format (&self->bins, self->bins.high);
  StrataScale scale, labels = self->bins;
  guint most = 0;

  for (guint bin = 0; bin < self->n_bins; bin++)
    most = MAX (most, self->counts[bin]);

  StrataBox plot = begin_panel (scene, box, _ ("Histogram"), unit_title, &(StrataColumn){ .unit = STRATA_UNIT_COUNT },
                                0, most, &scale);
  double width = plot.width / self->n_bins;
  labels.step *= ceil ((strata_font_measure (STRATA_FONT_SMALL, longest) + 16) / fmax (width, 1));
  labels.precision = self->bins.step;
  strata_axis_draw_bottom (scene, &labels, plot);
  for (guint bin = 0; bin < self->n_bins; bin++)
    {
      StrataBox slot = { plot.x + bin * width, plot.y, width, plot.height }, room = strata_box_inset (slot, 1, 0);

      strata_scene_add_box (scene, strata_box_cut_bottom (&room, plot.height * self->counts[bin] / scale.high),
                            strata_palette_get_metric (scene->palette, chart->column->metric));
      strata_scene_add_hit (scene, slot, STRATA_HIT_BIN, bin);
    }
}

static char *
describe_baseline (const StrataChart *chart)
{
  const Spread *self = chart->data;
  g_autofree char *mean = format_amount (chart, self->baseline_mean);

  return g_strdup_printf (
      _ ("Baseline: mean %s, imbalance %.2f"), mean,
      self->baseline_mean > 0 ? self->baseline_sorted[self->n_baseline_points - 1].value / self->baseline_mean : 1);
}

static void
draw_legend (const StrataChart *chart, StrataScene *scene, StrataBox *box)
{
  const Spread *self = chart->data;
  double most = self->sorted[self->n_points - 1].value;
  g_autoptr (StrataLegend) legend = strata_legend_new ();
  g_autofree char *least_text = format_amount (chart, self->sorted[0].value), *most_text = format_amount (chart, most);
  g_autofree char *mean_text = format_amount (chart, self->mean);
  g_autofree char *range = g_strdup_printf (
      self->of_ranks ? g_dngettext (GETTEXT_PACKAGE, "%u rank, %s to %s", "%u ranks, %s to %s", self->n_points)
                     : g_dngettext (GETTEXT_PACKAGE, "%u thread, %s to %s", "%u threads, %s to %s", self->n_points),
      self->n_points, least_text, most_text);
  g_autofree char *mean =
      g_strdup_printf (_ ("Mean %s, imbalance %.2f"), mean_text, self->mean > 0 ? most / self->mean : 1);
  g_autofree char *baseline = self->n_baseline_points > 0 ? describe_baseline (chart) : NULL;
  g_autofree char *summary = g_strjoin (". ", range, mean, baseline, NULL);

  strata_legend_add (legend, strata_palette_get_metric (scene->palette, chart->column->metric), range);
  strata_legend_add (legend, scene->palette->match, mean);
  if (baseline != NULL)
    strata_legend_add (legend, scene->palette->text, baseline);
  strata_legend_draw (legend, scene, box, 2);
  strata_scene_set_summary (scene, summary);
}

static void
draw (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box, GCancellable *cancellable)
{
  const Spread *self = chart->data;

  if (!viewport->is_figure)
    box = strata_box_inset (box, 12, 6);
  draw_legend (chart, scene, &box);
  draw_threads (chart, scene, strata_box_cut_top (&box, round (box.height / 2) - 4), _ ("In Order"), self->in_order,
                self->baseline_in_order);
  strata_box_cut_top (&box, 8);
  draw_threads (chart, scene, strata_box_cut_left (&box, round ((box.width - PANEL_GAP) / 2)), _ ("Sorted"),
                self->sorted, self->baseline_sorted);
  strata_box_cut_left (&box, PANEL_GAP);
  draw_histogram (chart, scene, box);
}

static char *
describe (const StrataChart *chart, const StrataHit *hit)
{
  const Spread *self = chart->data;

  if (hit->type == STRATA_HIT_ROW)
    {
      StrataSeries series = strata_series_find (chart);

      series.n_parts = 0;
      return strata_series_describe (&series, chart, hit->index);
    }

  guint count = self->counts[hit->index];
  g_autofree char *from = strata_scale_format (&self->bins, self->bins.low + hit->index * self->bins.step);
  g_autofree char *to = strata_scale_format (&self->bins, self->bins.low + (hit->index + 1) * self->bins.step);
  return g_strdup_printf (
      self->of_ranks
          ? g_dngettext (GETTEXT_PACKAGE, "%u rank from %s up to %s", "%u ranks from %s up to %s", count)
          : g_dngettext (GETTEXT_PACKAGE, "%u thread from %s up to %s", "%u threads from %s up to %s", count),
      count, from, to);
}

const StrataChartKind strata_spread_chart = {
  "spread", N_ ("Spread across Threads"), prepare, get_height, draw, describe, spread_free, .compares = TRUE,
};
