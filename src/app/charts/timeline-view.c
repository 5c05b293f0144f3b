#include "app/charts/timeline-view-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define ZOOM_PER_STEP 1.5
#define PAN_PER_STEP 0.15
#define SHORTEST_VIEW 200 /* ns */

G_DEFINE_FINAL_TYPE (StrataTimelineView, strata_timeline_view, STRATA_TYPE_CHART_VIEW)

StrataRange
strata_timeline_view_get_visible (StrataChartView *view, const StrataChart *chart)
{
  StrataRange wanted = strata_view_state_get_visible_time (strata_chart_view_get_state (view));
  /* The state's whole run ends a moment before the chart's does. */
  StrataRange visible = { MAX (wanted.start, chart->time.start),
                          wanted.end + 1 >= chart->time.end ? chart->time.end : wanted.end };

  return visible.end > visible.start ? visible : chart->time;
}

static StrataRange
get_visible (StrataChartView *view)
{
  return strata_timeline_view_get_visible (view, strata_chart_view_get_chart (view));
}

/* Slides the stretch back within the chart's time. */
static void
set_visible (StrataChartView *view, gint64 start, gint64 length)
{
  StrataRange all = strata_chart_view_get_chart (view)->time;
  gboolean is_all = length >= all.end - all.start;

  start = is_all ? 0 : CLAMP (start, all.start, all.end - length);
  strata_view_state_set_visible_time (strata_chart_view_get_state (view),
                                      is_all ? STRATA_ALL_TIME : (StrataRange){ start, start + length });
}

void
strata_timeline_view_show_time (StrataChartView *view, StrataRange range)
{
  StrataRange visible = get_visible (view);
  gint64 length = visible.end - visible.start;

  if (range.end < visible.start || range.start >= visible.end)
    set_visible (view, (range.end < visible.start ? range.end : range.start) - length / 2, length);
}

static void
strata_timeline_view_frame (StrataChartView *view, const StrataChart *chart, StrataViewport *viewport)
{
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));

  viewport->time = strata_timeline_view_get_visible (view, chart);
  if (selection != NULL && !strata_selection_has_range (selection))
    viewport->marked = selection->filter;
}

/* Where zooming holds still, as a fraction of the plot: the pointer, else the selection, else the middle. */
static double
find_pivot (StrataChartView *view, StrataRange visible)
{
  const StrataScene *scene = strata_chart_view_get_scene (view);
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));
  double x, y;

  if (strata_chart_view_get_pointer (view, &x, &y))
    return CLAMP ((x - scene->plot.x) / fmax (scene->plot.width, 1), 0, 1);
  if (selection == NULL || !strata_selection_has_range (selection))
    return 0.5;

  gint64 middle = (selection->range.start + selection->range.end) / 2;
  double place = (double) (middle - visible.start) / (double) (visible.end - visible.start);
  return place >= 0 && place <= 1 ? place : 0.5;
}

static void
strata_timeline_view_zoom (StrataChartView *view, double steps)
{
  StrataRange visible = get_visible (view);
  double before = (double) (visible.end - visible.start);
  double after = CLAMP (before / pow (ZOOM_PER_STEP, steps), SHORTEST_VIEW, 1e18);

  set_visible (view, visible.start + llround ((before - after) * find_pivot (view, visible)), llround (after));
}

static void
strata_timeline_view_pan (StrataChartView *view, double steps)
{
  StrataRange visible = get_visible (view);
  gint64 length = visible.end - visible.start;

  set_visible (view, visible.start + llround ((double) length * PAN_PER_STEP * steps), length);
}

static void
strata_timeline_view_fit (StrataChartView *view, gboolean to_selection)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));

  if (!to_selection || selection == NULL || !strata_selection_has_range (selection))
    {
      set_visible (view, 0, G_MAXINT64);
      return;
    }

  StrataRange range = self->selected.events != NULL ? self->selected.time : selection->range;
  gint64 length = range.end - range.start;
  gint64 shown = MAX (length + (self->selected.events != NULL ? 2 * length : length / 10), 10 * SHORTEST_VIEW);
  set_visible (view, range.start - (shown - length) / 2, shown);
}

static void
strata_timeline_view_drag (StrataChartView *view, const StrataDrag *drag)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  const StrataScene *scene = strata_chart_view_get_scene (view);

  strata_job_stop (self->hover_job);
  self->hovered.events = NULL;
  if (drag->pans)
    {
      if (drag->is_first)
        self->dragged = get_visible (view);

      gint64 length = self->dragged.end - self->dragged.start;
      set_visible (view,
                   self->dragged.start
                       + llround ((drag->start_x - drag->x) / fmax (scene->plot.width, 1) * (double) length),
                   length);
      strata_chart_view_scroll_by (view, -drag->offset_y);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (view), drag->is_last ? NULL : "grabbing");
      return;
    }

  self->dragged = strata_time_between (scene, drag->start_x, drag->x);
  self->is_dragging = !drag->is_last;

  g_autofree char *text = self->is_dragging ? strata_format_range (self->dragged) : NULL;
  strata_chart_view_set_card (view, text);
  if (drag->is_last && self->dragged.end > self->dragged.start)
    strata_view_state_select (strata_chart_view_get_state (view), strata_selection_new_range (self->dragged));
}

static void
outline_event (GtkSnapshot *snapshot, const StrataScene *scene, const StrataLaneEvent *event, StrataColor color)
{
  const StrataHit *hit = event->events != NULL ? strata_scene_find_hit (scene, STRATA_HIT_TRACK, event->track) : NULL;

  if (hit != NULL)
    strata_snapshot_outline (snapshot, strata_scene_place_range (scene, hit->box, event->time, 4), color);
}

static void
strata_timeline_view_decorate (StrataChartView *view, GtkSnapshot *snapshot, const StrataScene *scene)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));
  const StrataHit *lane = strata_scene_find_hit (scene, STRATA_HIT_LANE, STRATA_TRACK_LANE (self->selected.track));
  double x, y;

  if (lane != NULL)
    strata_snapshot_fill (snapshot, strata_box_inset (lane->box, -2, 0),
                          strata_color_with_alpha (scene->palette->accent, 0.2));
  if (self->is_dragging)
    strata_snapshot_range (snapshot, scene, self->dragged, 0.18);
  else if (selection != NULL && strata_selection_has_range (selection) && selection->type != STRATA_SELECTION_EVENT)
    strata_snapshot_range (snapshot, scene, selection->range, 0.18);
  if (strata_chart_view_get_pointer (view, &x, &y) && strata_box_contains (scene->plot, x, y))
    strata_snapshot_fill (snapshot, (StrataBox){ x, scene->plot.y, 1, scene->plot.height },
                          strata_color_with_alpha (scene->palette->text, 0.3));
  outline_event (snapshot, scene, &self->hovered, strata_color_with_alpha (scene->palette->text, 0.45));
  outline_event (snapshot, scene, &self->selected, scene->palette->text);
}

static void
strata_timeline_view_dispose (GObject *object)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (object);

  G_OBJECT_CLASS (strata_timeline_view_parent_class)->dispose (object);
  g_clear_pointer (&self->hover_job, strata_job_free);
  g_clear_pointer (&self->select_job, strata_job_free);
  g_clear_pointer (&self->locate_job, strata_job_free);
}

static void
strata_timeline_view_class_init (StrataTimelineViewClass *klass)
{
  StrataChartViewClass *view_class = STRATA_CHART_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_timeline_view_dispose;
  view_class->frame = strata_timeline_view_frame;
  view_class->decorate = strata_timeline_view_decorate;
  view_class->hover = strata_timeline_view_hover;
  view_class->select = strata_timeline_view_select;
  view_class->drag = strata_timeline_view_drag;
  view_class->zoom = strata_timeline_view_zoom;
  view_class->pan = strata_timeline_view_pan;
  view_class->move = strata_timeline_view_move;
  view_class->fit = strata_timeline_view_fit;
}

static void
strata_timeline_view_init (StrataTimelineView *self)
{
  gtk_widget_set_vexpand (GTK_WIDGET (self), TRUE);
  strata_timeline_view_start_picking (self);
}

static void
on_selection_changed (StrataTimelineView *self)
{
  strata_timeline_view_locate (self, strata_chart_view_get_chart (STRATA_CHART_VIEW (self)));
  strata_chart_view_update (STRATA_CHART_VIEW (self));
}

StrataChartView *
strata_timeline_view_new (StrataViewState *state)
{
  StrataChartView *self = strata_chart_view_new (STRATA_TYPE_TIMELINE_VIEW, state, _ ("Timeline of states and events"));

  g_signal_connect_object (state, "visible-time-changed", G_CALLBACK (strata_chart_view_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "selection-changed", G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "loaded", G_CALLBACK (strata_timeline_view_locate), NULL);
  return self;
}
