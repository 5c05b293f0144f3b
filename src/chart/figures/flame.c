/* The flame graph, with its root at the top. The index of the root's STRATA_HIT_ROW is the table's number of rows. */
#include "analysis/catalog.h"
#include "base/units.h"
#include "chart/figures/flame-tree.h"
#include "chart/scene/axis.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_ROW_HEIGHT 30
#define SQUEEZED_HEIGHT 3
#define MIN_LABELED_HEIGHT 15
#define MIN_WIDTH 0.75
#define MAX_FIGURE_HEIGHT 1600
/* States are faded this much, so that one text color is readable on all of them. */
#define STATE_FADE 0.35

typedef struct
{
  guint32 row; /* STRATA_NONE for siblings that are each too narrow to draw */
  guint32 depth;
  double left, width; /* in pixels from the graph's left edge */
} Frame;

/* The heights of the levels. If a figure is too low for them all, the first levels keep their labels and the rest are
 * squeezed. */
typedef struct
{
  double height;
  guint n_labeled;
  guint n_shown;
} Levels;

typedef struct
{
  const StrataChart *chart;
  const StrataFlameTree *tree;
  StrataScene *scene;
  const guint8 *matches; /* NULL without a search */
} Painter;

static const char *
get_metric_title (const StrataChart *chart)
{
  return chart->column->metric != NULL ? chart->column->metric->title : chart->column->title;
}

static gboolean
prepare (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  StrataSettings *settings = strata_query_get_settings (chart->query);
  gboolean is_inverted = strata_settings_get (settings, STRATA_SETTING_INVERT) != 0;
  const StrataView *view = is_inverted ? &strata_bottom_up_view : &strata_calltree_view;

  if (!strata_chart_compute_table (chart, source, view, cancellable, error)
      || !strata_chart_choose_column (chart, source->metric,
                                      is_inverted ? STRATA_FLAVOR_EXCLUSIVE : STRATA_FLAVOR_INCLUSIVE, error))
    return FALSE;
  if (chart->empty != NULL)
    return TRUE;
  if (chart->column->flags & (STRATA_COLUMN_NO_SHARE | STRATA_COLUMN_ATTRIBUTE))
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” does not add up, so it makes no flame graph."),
                   chart->column->id);
      return FALSE;
    }

  StrataFlameTree *tree = chart->data = strata_flame_tree_new (chart);
  if ((chart->column->metric != NULL && chart->column->metric->kind == STRATA_KIND_IO)
      || strata_settings_has (settings, STRATA_SETTING_LANE_COLOR, "function"))
    tree->series = (StrataSeries){ tree->series.baseline, tree->series.delta };
  if (tree->weights[tree->root] <= 0)
    chart->empty = g_strdup_printf (_ ("There is no %s to show."), get_metric_title (chart));
  chart->title = g_strdup_printf (chart->baseline != NULL ? _ ("Change in %s") : _ ("Flame Graph of %s"),
                                  get_metric_title (chart));
  if (is_inverted)
    {
      g_autofree char *upright = chart->title;

      chart->title = g_strdup_printf (_ ("%s, from the Innermost Frames"), upright);
    }
  return TRUE;
}

static guint32
get_zoomed_row (const StrataFlameTree *tree, const StrataViewport *viewport)
{
  guint32 row = viewport->zoomed_row - 1;

  return row < tree->root && tree->weights[row] > 0 ? row : tree->root;
}

/* Lists, by rising depth, the zoomed row's callers, the row itself, and all rows under it that are wide enough to
 * draw. */
static GArray *
list_frames (const StrataChart *chart, guint32 zoomed, double width)
{
  const StrataFlameTree *tree = chart->data;
  GArray *frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  double scale = width / tree->weights[zoomed];

  g_array_set_size (frames, tree->depths[zoomed] + 1);
  for (guint32 row = zoomed; row != STRATA_NONE; row = strata_flame_tree_get_parent (chart, row))
    g_array_index (frames, Frame, tree->depths[row]) = (Frame){ row, tree->depths[row], 0, width };
  for (guint i = tree->depths[zoomed]; i < frames->len; i++)
    {
      Frame parent = g_array_index (frames, Frame, i), rest = { STRATA_NONE, parent.depth + 1, parent.left, 0 };

      if (parent.row == STRATA_NONE)
        continue;
      for (guint32 at = tree->first_child[parent.row]; at < tree->first_child[parent.row + 1]; at++)
        {
          Frame child = { tree->children[at], rest.depth, rest.left,
                          fmin (tree->weights[tree->children[at]] * scale, parent.left + parent.width - rest.left) };

          if (child.width >= MIN_WIDTH)
            g_array_append_val (frames, child);
          *(child.width >= MIN_WIDTH ? &rest.left : &rest.width) += child.width;
        }
      if (rest.width >= MIN_WIDTH)
        g_array_append_val (frames, rest);
    }
  return frames;
}

static guint
count_levels (const GArray *frames)
{
  return g_array_index (frames, Frame, frames->len - 1).depth + 1;
}

static double
get_height (const StrataChart *chart, const StrataViewport *viewport)
{
  g_autoptr (GArray) frames = list_frames (chart, get_zoomed_row (chart->data, viewport), viewport->width);

  return fmin (count_levels (frames) * STRATA_FLAME_ROW_HEIGHT, MAX_FIGURE_HEIGHT) + STRATA_RULER_HEIGHT
         + 3 * STRATA_LINE_HEIGHT;
}

static Levels
fit_levels (guint n_levels, double room)
{
  if (room >= n_levels * MIN_LABELED_HEIGHT)
    return (Levels){ floor (fmin (room / n_levels, MAX_ROW_HEIGHT)), n_levels, n_levels };

  double spare = fmax (room - n_levels * SQUEEZED_HEIGHT, 0);
  guint n_labeled = (guint) fmax (spare / (MIN_LABELED_HEIGHT - SQUEEZED_HEIGHT), room * 0.75 / MIN_LABELED_HEIGHT);
  guint n_squeezed = (guint) ((room - n_labeled * MIN_LABELED_HEIGHT) / SQUEEZED_HEIGHT);
  return (Levels){ MIN_LABELED_HEIGHT, n_labeled, MIN (n_labeled + n_squeezed, n_levels) };
}

static double
get_level_top (const Levels *levels, guint depth)
{
  return depth <= levels->n_labeled
             ? depth * levels->height
             : levels->n_labeled * levels->height + (depth - levels->n_labeled) * SQUEEZED_HEIGHT;
}

static StrataColor
get_change_color (const StrataPalette *palette, double change)
{
  StrataColor same = strata_color_mix (palette->neutral, palette->background, 0.3);

  return strata_color_mix (same, change > 0 ? palette->more : palette->less, sqrt (fabs (change)));
}

static StrataColor
choose_color (const Painter *self, guint32 row, const char *name)
{
  const StrataPalette *palette = self->scene->palette;
  const StrataSeries *series = &self->tree->series;

  if (self->matches != NULL && (self->matches[row] & STRATA_MATCH_SELF))
    return palette->match;
  if (series->baseline != NULL)
    {
      double before = strata_chart_get_value (self->chart, series->baseline, row);
      double after = strata_chart_get_value (self->chart, self->chart->column, row);
      gboolean is_noise = series->delta != NULL && strata_table_is_dimmed (self->chart->table, series->delta, row);

      return get_change_color (palette, is_noise ? 0 : (after - before) / fmax (before, after));
    }
  return row == self->tree->root ? get_change_color (palette, 0) : strata_palette_get_function (palette, name);
}

static void
draw_label (const Painter *self, StrataBox box, guint32 row, const char *name, StrataColor text_color)
{
  const StrataSeries *series = &self->tree->series;
  double spare = box.width - strata_font_measure (STRATA_FONT_SMALL, name) - 14;

  strata_scene_add_text (self->scene, box, name, (StrataTextStyle){ STRATA_FONT_SMALL, text_color });
  if (spare < 40)
    return;

  g_autofree char *value =
      strata_chart_format_cell (self->chart, series->delta ? series->delta : self->chart->column, row);
  if (strata_font_measure (STRATA_FONT_SMALL, value) <= spare)
    strata_scene_add_text (self->scene, box, value,
                           (StrataTextStyle){ STRATA_FONT_SMALL, strata_color_with_alpha (text_color, 0.72), 1 });
}

static void
draw_frame (const Painter *self, StrataBox slot, guint32 row, gboolean is_caller)
{
  const StrataPalette *palette = self->scene->palette;
  StrataBox box = { slot.x, slot.y, slot.width - (slot.width >= 3) - (slot.width >= 12),
                    slot.height - (slot.height >= 6) };

  if (row == STRATA_NONE)
    {
      strata_scene_add_box (self->scene, box, palette->grid);
      return;
    }

  g_autofree char *name = strata_table_dup_name (self->chart->table, row);
  g_autofree char *label = strata_table_dup_label (self->chart->table, row);
  gboolean is_match = self->matches != NULL && (self->matches[row] & STRATA_MATCH_SELF);
  double fade = is_match ? 0 : self->matches != NULL ? 0.65 : is_caller ? 0.55 : 0;
  StrataColor color = strata_color_mix (choose_color (self, row, name), palette->background, fade);
  gboolean by_state = self->tree->series.n_parts > 0 && !is_match;

  if (by_state)
    strata_series_draw_parts (&self->tree->series, self->chart, row, self->scene, box,
                              STATE_FADE + (1 - STATE_FADE) * fade);
  else
    strata_scene_add_rounded (self->scene, box, color);
  if (slot.height >= MIN_LABELED_HEIGHT && box.width > 24)
    draw_label (self, strata_box_inset (box, 4, 0), row, label,
                by_state ? palette->text : strata_color_for_text_on (color));
  strata_scene_add_hit (self->scene, strata_box_intersect (slot, self->scene->scrolled), STRATA_HIT_ROW, row);
}

static void
draw_legend (const Painter *self, const StrataViewport *viewport, StrataBox *box)
{
  const StrataPalette *palette = self->scene->palette;
  g_autoptr (StrataLegend) legend = strata_legend_new ();

  if (self->matches != NULL)
    {
      double total = strata_chart_get_value (self->chart, self->chart->column, STRATA_TOTAL_ROW);
      double sum = strata_flame_tree_sum_matches (self->chart, self->matches);
      g_autofree char *share = strata_format_share (total > 0 ? sum / total : 0);
      g_autofree char *label = g_strdup_printf (_ ("%s matches “%s”"), share, viewport->search);

      strata_legend_add (legend, palette->match, label);
      strata_scene_set_summary (self->scene, label);
    }
  if (self->tree->series.baseline != NULL)
    {
      strata_legend_add (legend, get_change_color (palette, 1), _ ("New"));
      strata_legend_add (legend, get_change_color (palette, 0.3), _ ("More"));
      strata_legend_add (legend, get_change_color (palette, 0), _ ("Same, or Within Noise"));
      strata_legend_add (legend, get_change_color (palette, -0.3), _ ("Less"));
      strata_legend_add (legend, get_change_color (palette, -1), _ ("Gone"));
    }
  strata_series_fill_legend (&self->tree->series, palette, STATE_FADE, legend);
  strata_legend_draw (legend, self->scene, box, 2);
}

static void
draw_axis (const Painter *self, StrataBox *box, guint32 zoomed, guint n_levels, gboolean is_figure)
{
  const StrataChart *chart = self->chart;
  g_autofree char *metric = strata_chart_dup_axis_title (chart, get_metric_title (chart));
  g_autoptr (GString) title = g_string_new (metric);
  StrataScale scale = strata_scale_fit_column (chart->column, 0, self->tree->weights[zoomed], box->width / 90);
  guint n_fitting = fit_levels (n_levels, fmax (box->height - STRATA_RULER_HEIGHT - STRATA_LINE_HEIGHT, 0)).n_shown;

  if (self->tree->series.baseline != NULL)
    g_string_printf (title, _ ("%s of both runs together"), metric);
  if (is_figure && n_levels > n_fitting)
    g_string_append_printf (title, _ (" · the first %u of %u levels"), n_fitting, n_levels);
  strata_axis_draw_title (self->scene, box, 0, title->str);

  StrataBox ruler = strata_box_cut_bottom (box, STRATA_RULER_HEIGHT);
  scale.high = self->tree->weights[zoomed];
  strata_scene_add_box (self->scene, (StrataBox){ ruler.x, ruler.y + 2, ruler.width, 1 }, self->scene->palette->rule);
  strata_axis_draw_bottom (self->scene, &scale, (StrataBox){ ruler.x + 1, ruler.y + 3, ruler.width - 1, 0 });
}

static void
draw (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box, GCancellable *cancellable)
{
  gboolean searches = viewport->search != NULL && *viewport->search != '\0';
  g_autoptr (GBytes) matches = searches ? strata_flame_tree_search (chart, viewport->search) : NULL;
  Painter painter = { chart, chart->data, scene, searches ? g_bytes_get_data (matches, NULL) : NULL };
  guint32 zoomed = get_zoomed_row (painter.tree, viewport);

  if (!viewport->is_figure)
    box = strata_box_inset (box, 12, 4);

  g_autoptr (GArray) frames = list_frames (chart, zoomed, box.width);
  guint n_levels = count_levels (frames);
  g_autofree char *widest = strata_series_describe (&painter.tree->series, chart, zoomed);

  strata_scene_set_summary (scene, widest);
  draw_legend (&painter, viewport, &box);
  draw_axis (&painter, &box, zoomed, n_levels, viewport->is_figure);

  Levels levels =
      viewport->is_figure ? fit_levels (n_levels, box.height) : (Levels){ STRATA_FLAME_ROW_HEIGHT, n_levels, n_levels };
  scene->scrolled = box;
  scene->content_height = get_level_top (&levels, levels.n_shown);
  scene->scroll = round (CLAMP (viewport->scroll, 0, fmax (scene->content_height - box.height, 0)));
  strata_scene_clip (scene, box);
  for (guint i = 0; i < frames->len; i++)
    {
      const Frame *frame = &g_array_index (frames, Frame, i);
      double top = get_level_top (&levels, frame->depth), height = get_level_top (&levels, frame->depth + 1) - top;
      StrataBox slot = { box.x + frame->left, box.y + top - scene->scroll, frame->width, height };

      if (slot.y + height > box.y && slot.y < box.y + box.height)
        draw_frame (&painter, slot, frame->row, i < painter.tree->depths[zoomed]);
    }
  strata_scene_unclip (scene);
}

static char *
describe (const StrataChart *chart, const StrataHit *hit)
{
  return strata_series_describe (&((const StrataFlameTree *) chart->data)->series, chart, hit->index);
}

const StrataChartKind strata_flame_chart = {
  "flame",          N_ ("Flame Graph"), prepare, get_height, draw, describe, (GDestroyNotify) strata_flame_tree_free,
  .compares = TRUE,
};
