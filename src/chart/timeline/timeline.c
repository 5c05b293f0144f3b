#include "chart/timeline/timeline.h"

#include "base/text.h"
#include "chart/scene/axis.h"
#include "chart/timeline/estimate-marks.h"
#include "chart/timeline/lane-arrangement.h"
#include "chart/timeline/timeline-legend.h"
#include "chart/timeline/track-painter.h"
#include "chart/timeline/wake-arrows.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define SAMPLES_HEIGHT 130
#define HEAP_HEIGHT 90
#define SPAN_HEIGHT 16
#define PANEL_GAP 14
#define LEGEND_HEIGHT 26
#define MAX_FIGURE_LANES_HEIGHT 1100
/* A view lower than this gives all its room to the lanes. */
#define MIN_HEIGHT_WITH_PANELS 240
#define TICK_LABEL_WIDTH 58

static const char *const span_titles[] = {
  [STRATA_SPAN_PAUSE] = N_ ("Recording Paused"),
  [STRATA_SPAN_GC] = N_ ("Garbage Collection"),
  [STRATA_SPAN_LABEL] = N_ ("Labels"),
};

static void
timeline_free (gpointer data)
{
  StrataTimeline *self = data;

  g_clear_pointer (&self->rows, strata_lane_rows_free);
  g_clear_pointer (&self->lanes, strata_lanes_free);
  g_clear_pointer (&self->choices, strata_lane_choices_free);
  g_clear_pointer (&self->baseline_states, strata_state_plot_free);
  g_clear_pointer (&self->baseline_events, strata_event_plot_free);
  g_clear_pointer (&self->heap, strata_heap_plot_free);
  g_clear_pointer (&self->state_plot, strata_state_plot_free);
  g_free (self);
}

static gboolean
prepare_threads (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  StrataTimeline *self = chart->data != NULL ? chart->data : (chart->data = g_new0 (StrataTimeline, 1));

  self->lanes = strata_lanes_new (chart->query, cancellable, error);
  self->choices = strata_lane_choices_copy (source->lanes);
  if (self->lanes == NULL || !strata_lanes_arrange (self->lanes, self->choices, cancellable, error))
    return FALSE;
  chart->has_lanes = TRUE;
  self->rows = strata_lane_rows_new (self->lanes, self->choices, self->state_plot, chart->time);
  self->label_width = strata_lane_rows_measure_labels (self->rows);
  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    chart->kinds |= self->lanes->events[kind] != NULL ? STRATA_KIND_BIT (kind) : 0;

  if (self->lanes->lanes->len == 0 && self->state_plot == NULL && self->heap == NULL && self->choices->search == NULL)
    chart->empty = g_strdup (chart->kinds != 0 ? _ ("There are no events to show.")
                                               : _ ("Nothing was recorded over time for these lanes."));
  return TRUE;
}

/* Both runs start at 0, and the axis is as long as the longer of them. */
static gboolean
add_baseline (StrataChart *chart, StrataQuery *baseline, GCancellable *cancellable, GError **error)
{
  StrataTimeline *self = chart->data;
  gint64 end =
      MIN (strata_query_get_range (baseline).end, strata_profile_get_end (strata_query_get_profile (baseline)) + 1);

  chart->baseline = strata_query_ref (baseline);
  chart->time.end = MAX (chart->time.end, end);
  return strata_state_plot_new_baseline (baseline, self->state_plot, &self->baseline_states, cancellable, error)
         && (self->baseline_states != NULL
             || strata_event_plot_new (baseline, chart->time, &self->baseline_events, cancellable, error));
}

static gboolean
has_baseline (const StrataTimeline *self)
{
  return self->baseline_states != NULL || self->baseline_events != NULL;
}

static gboolean
prepare_timeline (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error)
{
  StrataTimeline *self = chart->data = g_new0 (StrataTimeline, 1);
  const StrataProfile *profile = strata_query_get_profile (chart->query);

  if (!strata_chart_add_state_plot (chart, &self->state_plot, cancellable, error)
      || (source->n_queries > 1 && !add_baseline (chart, source->queries[0], cancellable, error)))
    return FALSE;
  for (guint i = 0; i < profile->spans->len; i++)
    self->span_kinds |= 1U << strata_profile_get_span (profile, i)->kind;
  if (strata_profile_find_events (profile, STRATA_KIND_HEAP) != NULL
      && !strata_settings_has (strata_query_get_settings (chart->query), STRATA_SETTING_HIDE_DATA, "heap"))
    {
      self->heap = strata_heap_plot_new (chart->query, cancellable, error);
      if (self->heap == NULL)
        return FALSE;
      if (strata_heap_plot_is_empty (self->heap))
        g_clear_pointer (&self->heap, strata_heap_plot_free);
    }
  return prepare_threads (chart, source, cancellable, error);
}

static double
get_panels_height (const StrataTimeline *self)
{
  return ((self->state_plot != NULL) + has_baseline (self)) * (SAMPLES_HEIGHT + PANEL_GAP)
         + (self->heap != NULL ? HEAP_HEIGHT + PANEL_GAP : 0);
}

static double
get_lanes_height (const StrataTimeline *self)
{
  double lanes = strata_lane_rows_get_height (self->rows);

  return fmin (fmax (lanes, fmin (lanes * 1.6, 420)), MAX_FIGURE_LANES_HEIGHT)
         + __builtin_popcount (self->span_kinds) * (SPAN_HEIGHT + STRATA_TICK_GAP);
}

/* The room for this legend is set aside first, because its functions are known only after the lanes are drawn. */
static double
get_function_legend_height (const StrataTimeline *self, const StrataViewport *viewport)
{
  return self->lanes->paths == NULL ? 0 : LEGEND_HEIGHT + (viewport->is_figure ? STRATA_LINE_HEIGHT : 0);
}

static double
get_height (const StrataChart *chart, const StrataViewport *viewport)
{
  const StrataTimeline *self = chart->data;

  return get_panels_height (self) + get_lanes_height (self) + STRATA_RULER_HEIGHT + STRATA_LINE_HEIGHT + STRATA_TICK_GAP
         + LEGEND_HEIGHT + get_function_legend_height (self, viewport);
}

/* Cuts a panel from the top of @box, names it, and returns its part of the plot. */
static StrataBox
cut_panel (StrataScene *scene, StrataBox *box, double height, const char *title, const char *subtitle)
{
  StrataBox panel = strata_box_cut_top (box, round (height));
  StrataBox label = { panel.x, panel.y, scene->plot.x - panel.x - TICK_LABEL_WIDTH, panel.height };

  strata_box_cut_top (box, PANEL_GAP);
  strata_box_cut_top (&label, fmax (label.height / 2 - 16, 0));
  strata_scene_add_text (scene, strata_box_cut_top (&label, 16), title,
                         (StrataTextStyle){ STRATA_FONT_HEADING, scene->palette->text });
  strata_scene_add_text (scene, strata_box_cut_top (&label, height >= 32 ? 16 : 0), subtitle,
                         (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text });
  return (StrataBox){ scene->plot.x, panel.y, scene->plot.width, panel.height };
}

static void
draw_panels (const StrataChart *chart, StrataScene *scene, StrataBox *box, StrataLegend *functions,
             GCancellable *cancellable)
{
  const StrataTimeline *self = chart->data;
  double room = fmax (box->height - get_lanes_height (self),
                      fmin (get_panels_height (self), box->height * (has_baseline (self) ? 0.42 : 0.28)));
  double stretch = CLAMP (room / fmax (get_panels_height (self), 1), 0.3, 1.7);

  if (has_baseline (self))
    {
      StrataBox panel =
          cut_panel (scene, box, (SAMPLES_HEIGHT + PANEL_GAP) * stretch - PANEL_GAP, _ ("Baseline"), _ ("threads"));

      strata_box_cut_top (&panel, 4);
      if (self->baseline_states != NULL)
        strata_state_plot_draw (self->baseline_states, scene, panel, STRATA_NONE, TICK_LABEL_WIDTH);
      else
        strata_event_plot_draw (self->baseline_events, scene, panel, functions, cancellable);
    }

  if (self->state_plot != NULL)
    {
      StrataBox panel = cut_panel (scene, box, (SAMPLES_HEIGHT + PANEL_GAP) * stretch - PANEL_GAP, _ ("States"),
                                   chart->samples->is_unfiltered ? _ ("all threads") : _ ("threads"));

      strata_box_cut_top (&panel, 4);
      strata_state_plot_draw (self->state_plot, scene, panel, STRATA_NONE, TICK_LABEL_WIDTH);
    }
  if (self->heap != NULL)
    {
      StrataBox panel =
          cut_panel (scene, box, (HEAP_HEIGHT + PANEL_GAP) * stretch - PANEL_GAP, _ ("Heap"), _ ("in use"));
      StrataBox margin = strata_box_cut_top (&panel, panel.height > 32 ? 10 : 0);

      strata_heap_plot_draw (self->heap, scene, panel, TICK_LABEL_WIDTH, margin.height + PANEL_GAP);
    }
}

static void
draw_spans (const StrataProfile *profile, StrataScene *scene, StrataBox *box, StrataSpanKind kind)
{
  const StrataColor colors[] = {
    scene->palette->rule, strata_palette_get_category (scene->palette, STRATA_KIND_HEAP, STRATA_HEAP_LEAKED_BLOCK),
    scene->palette->accent
  };
  StrataBox row = strata_box_cut_top (box, SPAN_HEIGHT), last = { 0 };

  strata_box_cut_top (box, STRATA_TICK_GAP);
  strata_scene_add_text (scene, strata_box_cut_left (&row, scene->plot.x - row.x), _ (span_titles[kind]),
                         (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text });
  for (guint i = 0; i < profile->spans->len; i++)
    {
      const StrataSpan *span = strata_profile_get_span (profile, i);
      StrataBox place = strata_scene_place_range (scene, row, (StrataRange){ span->start, span->end }, 2);

      if (span->kind != kind || place.width == 0 || (fabs (place.x - last.x) < 1 && place.width <= last.width))
        continue;
      strata_scene_add_rounded (scene, place, colors[kind]);
      if (kind == STRATA_SPAN_LABEL && span->name != NULL)
        strata_scene_add_text (scene, strata_box_inset (place, 4, 0), span->name,
                               (StrataTextStyle){ STRATA_FONT_SMALL, strata_color_for_text_on (colors[kind]) });
      strata_scene_add_hit (scene, place, STRATA_HIT_SPAN, i);
      last = place;
    }
}

static void
draw_time_axis (const StrataTimeline *self, const StrataViewport *viewport, StrataScene *scene, StrataBox *box)
{
  double panel_labels = get_panels_height (self) > 0 ? 66 + TICK_LABEL_WIDTH : 0;
  double gutter = round (fmin (fmax (self->label_width, panel_labels), box->width * 0.28));

  if (viewport->is_figure)
    strata_axis_draw_title (scene, box, gutter, _ ("Time since the start of the run"));

  StrataBox ruler = (viewport->is_figure ? strata_box_cut_bottom : strata_box_cut_top) (box, STRATA_RULER_HEIGHT);
  scene->plot = *box;
  strata_box_cut_left (&scene->plot, gutter);
  scene->plot.width = floor (scene->plot.width);
  strata_axis_draw_time (scene, ruler, scene->plot);
  strata_box_cut_top (box, STRATA_TICK_GAP);
}

static StrataLegend *
list_categories (const StrataTimeline *self, const StrataPalette *palette, gboolean with_estimates)
{
  StrataLegend *legend = strata_legend_new ();
  const StrataStatePlot *plots[] = { self->state_plot, self->baseline_states };
  guint32 activities = 0;
  gboolean has_leftover = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (plots); i++)
    {
      activities |= plots[i] != NULL ? strata_state_plot_list_activities (plots[i]) : 0;
      has_leftover |= plots[i] != NULL && strata_state_plot_has_leftover (plots[i]);
    }
  strata_timeline_legend_add_categories (legend, palette, self->lanes, activities);
  if (has_leftover)
    strata_legend_add (legend, palette->leftover, _ ("Leftover"));
  if (self->lanes->grouping != STRATA_LANES_BY_CPU && strata_lanes_get_path (self->lanes) != NULL)
    strata_legend_add (legend, palette->text, _ ("Critical Path"));
  if (with_estimates)
    strata_legend_add_dashes (legend, _ ("Estimated Edges"));
  return legend;
}

/* For a screen reader: the visible time, and a line for each lane in sight. */
static void
summarize (const StrataTimeline *self, StrataScene *scene)
{
  const guint most_lanes = 60;
  g_autofree char *time = strata_format_range (scene->time);
  g_autoptr (GString) text = g_string_new (time);

  for (guint i = 0, n = 0; i < scene->hits->len && n < most_lanes; i++)
    {
      const StrataHit *hit = &g_array_index (scene->hits, StrataHit, i);

      if (hit->type != STRATA_HIT_LANE || hit->box.height <= 0)
        continue;

      g_autofree char *label = strata_lanes_dup_label (self->lanes, strata_lanes_get (self->lanes, hit->index));
      g_autofree char *line = strata_text_one_line (label);

      g_string_append_printf (text, "\n%s", line);
      n++;
    }
  strata_scene_set_summary (scene, text->str);
}

static void
draw (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box, GCancellable *cancellable)
{
  const StrataTimeline *self = chart->data;
  g_autoptr (StrataLegend) longest = list_categories (self, scene->palette, strata_lanes_have_estimates (self->lanes));
  g_autoptr (StrataLegend) functions = strata_legend_new ();
  gboolean is_low = !viewport->is_figure && box.height < MIN_HEIGHT_WITH_PANELS && self->lanes->lanes->len > 0;

  strata_timeline_legend_hide (self->choices, scene);
  if (!viewport->is_figure)
    box = strata_box_inset (box, 12, 4);

  StrataBox function_line = strata_box_cut_bottom (&box, get_function_legend_height (self, viewport));
  guint n_lines = is_low ? 1 : box.height > 300 ? 4 : 2;
  /* Only drawing the lanes tells whether any span is marked, and zooming must not move them. */
  StrataBox category_lines = strata_box_cut_bottom (&box, strata_legend_measure (longest, box.width, n_lines));
  draw_time_axis (self, viewport, scene, &box);
  if (!is_low)
    draw_panels (chart, scene, &box, functions, cancellable);
  for (StrataSpanKind kind = 0; kind < G_N_ELEMENTS (span_titles); kind++)
    if (self->span_kinds & 1U << kind)
      draw_spans (strata_query_get_profile (chart->query), scene, &box, kind);

  gboolean has_marks = strata_lane_rows_draw (self->rows, viewport, scene, box, functions, cancellable);
  g_autoptr (StrataLegend) categories = list_categories (self, scene->palette, has_marks);
  strata_legend_draw (categories, scene, &category_lines, n_lines);
  strata_legend_draw (functions, scene, &function_line, viewport->is_figure ? 2 : 1);
  if (self->lanes->lanes->len == 0 && self->choices->search != NULL)
    strata_scene_add_text (scene, box, _ ("No lane has that name."),
                           (StrataTextStyle){ STRATA_FONT_BODY, scene->palette->dim_text, 0.5 });
  summarize (self, scene);
}

static char *
describe (const StrataChart *chart, const StrataHit *hit)
{
  const StrataTimeline *self = chart->data;
  const StrataProfile *profile = strata_query_get_profile (chart->query);

  if (hit->type == STRATA_HIT_LANE)
    return strata_lanes_dup_label (self->lanes, strata_lanes_get (self->lanes, hit->index));
  if (hit->type == STRATA_HIT_TRACK)
    {
      g_autofree char *lane =
          strata_lanes_dup_label (self->lanes, strata_lanes_get (self->lanes, STRATA_TRACK_LANE (hit->index)));

      return g_strjoin ("\n", lane, _ (strata_kinds[STRATA_TRACK_KIND (hit->index)].title), NULL);
    }
  if (hit->type == STRATA_HIT_PROCESS || hit->type == STRATA_HIT_JOB)
    return g_strdup (strata_profile_get_process_label (profile, hit->index));
  if (hit->type == STRATA_HIT_SPAN)
    {
      const StrataSpan *span = strata_profile_get_span (profile, hit->index);
      g_autofree char *range = strata_format_range ((StrataRange){ span->start, span->end });
      gboolean is_named = span->kind == STRATA_SPAN_LABEL && span->name != NULL;

      return g_strjoin ("\n", is_named ? span->name : _ (span_titles[span->kind]), range, NULL);
    }
  return NULL;
}

static guint32
find_process (const StrataChart *chart, const StrataHit *hit)
{
  const StrataLanes *lanes = ((const StrataTimeline *) chart->data)->lanes;

  if (hit->type == STRATA_HIT_LANE && strata_lanes_stands_for_job (lanes, strata_lanes_get (lanes, hit->index)))
    return strata_lanes_get (lanes, hit->index)->job;
  return hit->type == STRATA_HIT_PROCESS || hit->type == STRATA_HIT_JOB ? hit->index : STRATA_NONE;
}

const StrataChartKind strata_timeline_chart = {
  "timeline",
  N_ ("Timeline"),
  prepare_timeline,
  get_height,
  draw,
  describe,
  timeline_free,
  .compares = TRUE,
  .find_process = find_process,
};

const StrataChartKind strata_threads_chart = {
  "threads",     N_ ("Thread Activity"),       prepare_threads, get_height, draw, describe,
  timeline_free, .find_process = find_process,
};

const StrataTimeline *
strata_chart_get_timeline (const StrataChart *chart)
{
  g_assert (chart->kind == &strata_timeline_chart || chart->kind == &strata_threads_chart);
  return chart->data;
}
