#include "app/charts/timeline-view.h"

#include "analysis/query/record-filters.h"
#include "app/charts/event-job.h"
#include "app/charts/lane-editor.h"
#include "app/charts/time-chart.h"
#include "base/units.h"
#include "chart/scene/axis.h"
#include "profile/labels.h"

#include <glib/gi18n.h>
#include <math.h>

#define ZOOM_PER_STEP 1.5
#define PAN_PER_STEP 0.15
#define SHORTEST_VIEW 200 /* ns */
#define PICK_DISTANCE 3   /* pixels */

struct _StrataTimelineView
{
  StrataChartView parent_instance;
  StrataJob *hover_job;
  StrataJob *select_job;
  StrataJob *locate_job;
  StrataLaneEvent hovered;
  StrataLaneEvent selected; /* the selected event; for a selected lane, only its first track is set */
  gboolean hover_is_stale;  /* the pointer moved while its event was being looked for */
  int steps_pending;        /* key presses that came while the select job was running */
  StrataRange panned;       /* the visible time at the start of a drag that pans */
  StrataColor highlighted;  /* of the legend's entry under the pointer */
  GSimpleActionGroup *actions;
  StrataLaneEditor *editor;
};

G_DEFINE_FINAL_TYPE (StrataTimelineView, strata_timeline_view, STRATA_TYPE_CHART_VIEW)

/* Zooming, panning and dragging. */

/* The time that is on screen, or will be once @chart is painted. */
static StrataRange
get_visible_in_chart (StrataChartView *view, const StrataChart *chart)
{
  StrataRange wanted = strata_view_state_get_visible_time (strata_chart_view_get_state (view));
  /* The state's range for the whole run ends 1 ns before the chart's does. */
  StrataRange visible = { MAX (wanted.start, chart->time.start),
                          wanted.end + 1 >= chart->time.end ? chart->time.end : wanted.end };

  return visible.end > visible.start ? visible : chart->time;
}

static StrataRange
get_visible (StrataChartView *view)
{
  return get_visible_in_chart (view, strata_chart_view_get_chart (view));
}

/* Shows @length of time from @start, shifted if need be to stay within the chart's time. */
static void
set_visible (StrataChartView *view, gint64 start, gint64 length)
{
  StrataRange all = strata_chart_view_get_chart (view)->time;
  gboolean is_all = length >= all.end - all.start;

  start = is_all ? 0 : CLAMP (start, all.start, all.end - length);
  strata_view_state_set_visible_time (strata_chart_view_get_state (view),
                                      is_all ? STRATA_ALL_TIME : (StrataRange){ start, start + length });
}

/* Pans to @range if it is out of sight. */
static void
pan_to_range (StrataChartView *view, StrataRange range)
{
  StrataRange visible = get_visible (view);
  gint64 length = visible.end - visible.start;

  if (range.end < visible.start || range.start >= visible.end)
    set_visible (view, (range.end < visible.start ? range.end : range.start) - length / 2, length);
}

static void
strata_timeline_view_fill_viewport (StrataChartView *view, const StrataChart *chart, StrataViewport *viewport)
{
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));

  viewport->time = get_visible_in_chart (view, chart);
  viewport->highlighted = STRATA_TIMELINE_VIEW (view)->highlighted;
  if (selection != NULL && !strata_selection_has_range (selection))
    viewport->marked = selection->filter;
  viewport->wait = selection != NULL ? selection->wait : NULL;
}

/* The point that stays still during a zoom, as a fraction of the plot's width. It is the pointer, or else the
 * selection, or else the middle. */
static double
find_zoom_center (StrataChartView *view, StrataRange visible)
{
  const StrataScene *scene = strata_chart_view_get_scene (view);
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));
  double x, y;

  if (strata_chart_view_get_pointer (view, &x, &y))
    return CLAMP ((x - scene->plot.x) / fmax (scene->plot.width, 1), 0, 1);
  if (selection == NULL || !strata_selection_has_range (selection))
    return 0.5;

  gint64 middle = (selection->range.start + selection->range.end) / 2;
  double position = (double) (middle - visible.start) / (double) (visible.end - visible.start);
  return position >= 0 && position <= 1 ? position : 0.5;
}

static void
strata_timeline_view_zoom (StrataChartView *view, double steps)
{
  StrataRange visible = get_visible (view);
  double before = (double) (visible.end - visible.start);
  double after = CLAMP (before / pow (ZOOM_PER_STEP, steps), SHORTEST_VIEW, 1e18);

  set_visible (view, visible.start + llround ((before - after) * find_zoom_center (view, visible)), llround (after));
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
  StrataViewState *state = strata_chart_view_get_state (view);
  gboolean has_range = selection != NULL && strata_selection_has_range (selection);

  if (!to_selection || !(has_range || strata_view_state_has_picked_time (state)))
    {
      set_visible (view, 0, G_MAXINT64);
      return;
    }

  StrataRange range = self->selected.events != NULL ? self->selected.time
                      : has_range                   ? selection->range
                                                    : strata_view_state_get_picked_time (state);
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
  if (strata_lane_editor_drag (self->editor, drag))
    return;
  if (drag->pans)
    {
      if (drag->is_first)
        self->panned = get_visible (view);

      gint64 length = self->panned.end - self->panned.start;
      set_visible (view,
                   self->panned.start
                       + llround ((drag->start_x - drag->x) / fmax (scene->plot.width, 1) * (double) length),
                   length);
      strata_chart_view_scroll_by (view, -drag->offset_y);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (view), drag->is_last ? NULL : "grabbing");
      return;
    }

  StrataViewState *state = strata_chart_view_get_state (view);
  StrataRange range = strata_time_chart_get_range (scene, drag->start_x, drag->x);
  g_autofree char *text = !drag->is_last ? strata_format_range (range) : NULL;

  strata_chart_view_set_hover_text (view, text);
  if (range.end > range.start)
    strata_view_state_pick_time (state, range);
  if (drag->is_last && strata_view_state_has_picked_time (state))
    strata_view_state_select (state, strata_selection_new_range (strata_view_state_get_picked_time (state)));
}

/* Hovering and selecting. */

static const StrataTimeline *
get_timeline (StrataChartView *view)
{
  return strata_chart_get_timeline (strata_chart_view_get_chart (view));
}

static void
find_event_near (StrataChartView *view, StrataJob *job, const StrataHit *hit, double x)
{
  const StrataScene *scene = strata_chart_view_get_scene (view);
  gint64 time = strata_scene_x_to_time (scene, x);

  strata_event_job_start (job, &(StrataEventSearch){ strata_chart_view_get_chart (view),
                                                     STRATA_EVENT_NEAR,
                                                     { .time = { time, time }, .track = hit->index },
                                                     strata_scene_x_to_time (scene, x + PICK_DISTANCE) - time });
}

static char *
describe_heap (StrataChartView *view, double x)
{
  StrataRange time = strata_time_chart_get_range (strata_chart_view_get_scene (view), x, x + 1);
  g_autofree char *size =
      strata_format_value (STRATA_UNIT_BYTES, strata_heap_plot_get_most (get_timeline (view)->heap, time));
  g_autofree char *moment = strata_format_time (time.start, time.end - time.start);

  return g_strdup_printf (_ ("%s in use\nat %s"), size, moment);
}

static void
strata_timeline_view_hover (StrataChartView *view, const StrataHit *hit, double x)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  StrataColor highlighted = hit != NULL && hit->type == STRATA_HIT_LEGEND ? hit->index : 0;
  double y;
  gboolean is_on_edge =
      strata_chart_view_get_pointer (view, &x, &y) && strata_lane_editor_is_on_edge (self->editor, x, y);

  gtk_widget_set_cursor_from_name (GTK_WIDGET (view), is_on_edge ? "row-resize" : highlighted != 0 ? "pointer" : NULL);
  if (highlighted != self->highlighted)
    {
      self->highlighted = highlighted;
      strata_chart_view_update (view);
    }
  if (hit != NULL && hit->type == STRATA_HIT_TRACK)
    {
      self->hover_is_stale = strata_job_is_running (self->hover_job);
      if (!self->hover_is_stale)
        find_event_near (view, self->hover_job, hit, x);
      return;
    }

  strata_job_stop (self->hover_job);
  self->hovered.events = NULL;
  if (hit == NULL || hit->type == STRATA_HIT_SAMPLES)
    strata_time_chart_describe_sample (view, strata_time_chart_pick_sample (view, hit, x));
  else
    {
      g_autofree char *text = hit->type == STRATA_HIT_HEAP
                                  ? describe_heap (view, x)
                                  : strata_chart_describe (strata_chart_view_get_chart (view), hit);

      strata_chart_view_set_hover_text (view, text);
    }
}

static void
on_hover_found (gpointer owner, gpointer result, const GError *error)
{
  StrataTimelineView *self = owner;
  const StrataEventSearch *search = result;
  const StrataScene *scene = strata_chart_view_get_scene (owner);
  double x, y;

  self->hovered = search->event;
  strata_chart_view_set_hover_text (owner, search->text);
  gtk_widget_queue_draw (owner);
  if (self->hover_is_stale && scene != NULL && strata_chart_view_get_pointer (owner, &x, &y))
    strata_timeline_view_hover (owner, strata_scene_pick (scene, x, y), x);
}

static void
reveal_lane (StrataChartView *view, guint32 lane)
{
  StrataBox box = strata_lane_rows_find (get_timeline (view)->rows, lane);

  if (box.y >= 0)
    strata_chart_view_reveal (view, box.y, box.height);
}

static void
select_lane (StrataChartView *view, guint32 lane)
{
  const StrataLanes *lanes = get_timeline (view)->lanes;
  g_autofree char *label = strata_lanes_dup_label (lanes, strata_lanes_get (lanes, lane)),
                  *filter = strata_lanes_dup_filter (lanes, strata_lanes_get (lanes, lane));

  strata_view_state_select (strata_chart_view_get_state (view), strata_selection_new_filter (label, filter));
  STRATA_TIMELINE_VIEW (view)->selected.track =
      STRATA_TRACK (lane, g_bit_nth_lsf (strata_lanes_get (lanes, lane)->kinds, -1), FALSE);
  strata_lane_editor_set_target (STRATA_TIMELINE_VIEW (view)->editor,
                                 &(StrataHit){ .type = STRATA_HIT_LANE, .index = lane });
  reveal_lane (view, lane);
}

static StrataSelection *
new_heap_selection (StrataChartView *view, double x)
{
  StrataRange time = strata_time_chart_get_range (strata_chart_view_get_scene (view), x, x + 1);
  g_autofree char *moment = strata_format_time (time.start, time.end - time.start);
  g_autofree char *title = g_strdup_printf (_ ("Heap blocks at %s"), moment);
  g_autofree char *filter = g_strdup_printf ("LIVE_AT(%" G_GINT64_FORMAT ")", time.start);

  return strata_selection_new_filter (title, filter);
}

static StrataSelection *
new_selection (StrataChartView *view, const StrataHit *hit, double x)
{
  const StrataProfile *profile = strata_query_get_profile (strata_chart_view_get_chart (view)->query);
  StrataLane job = strata_lane_for_job (hit->index);

  if (hit->type == STRATA_HIT_HEAP)
    return new_heap_selection (view, x);
  if (hit->type == STRATA_HIT_SPAN)
    return strata_selection_new_range ((StrataRange){ strata_profile_get_span (profile, hit->index)->start,
                                                      strata_profile_get_span (profile, hit->index)->end });

  g_autofree char *filter = strata_lanes_dup_filter (get_timeline (view)->lanes, &job);
  return strata_selection_new_filter (strata_profile_get_process_label (profile, hit->index), filter);
}

static gboolean
is_in_picked_time (StrataChartView *view, double x)
{
  StrataViewState *state = strata_chart_view_get_state (view);
  const StrataScene *scene = strata_chart_view_get_scene (view);
  StrataBox box =
      strata_scene_place_range (scene, scene->plot, strata_view_state_get_picked_time (state), 2 * PICK_DISTANCE);

  return strata_view_state_has_picked_time (state) && x >= box.x && x < box.x + box.width;
}

static void
strata_timeline_view_select (StrataChartView *view, const StrataHit *hit, double x)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  StrataViewState *state = strata_chart_view_get_state (view);

  if (hit != NULL && (hit->type == STRATA_HIT_LEGEND || hit->type == STRATA_HIT_FOLD))
    return;
  strata_job_stop (self->select_job);
  self->steps_pending = 0;
  if (x >= strata_chart_view_get_scene (view)->plot.x && !is_in_picked_time (view, x))
    strata_view_state_pick_time (state, STRATA_ALL_TIME);
  if (hit == NULL || hit->type == STRATA_HIT_SAMPLES)
    strata_time_chart_select_sample (view, strata_time_chart_pick_sample (view, hit, x));
  else if (hit->type == STRATA_HIT_TRACK)
    find_event_near (view, self->select_job, hit, x);
  else if (hit->type == STRATA_HIT_LANE)
    select_lane (view, hit->index);
  else
    {
      strata_view_state_select (state, new_selection (view, hit, x));
      strata_lane_editor_set_target (self->editor, hit);
    }
}

static void
strata_timeline_view_select_for_menu (StrataChartView *view, const StrataHit *hit, double x)
{
  StrataViewState *state = strata_chart_view_get_state (view);

  if (is_in_picked_time (view, x) && (hit == NULL || hit->type != STRATA_HIT_LEGEND))
    strata_view_state_select (state, strata_selection_new_range (strata_view_state_get_picked_time (state)));
  else
    strata_timeline_view_select (view, hit, x);
}

static void
strata_timeline_view_click (StrataChartView *view, const StrataHit *hit)
{
  strata_lane_editor_click (STRATA_TIMELINE_VIEW (view)->editor, hit);
}

/* Starts from the selected event. Without one it starts from the edge of the view, in the selected lane or else the
 * first. */
static void
select_adjacent_event (StrataChartView *view, gboolean forward)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  StrataChart *chart = strata_chart_view_get_chart (view);
  StrataRange visible = get_visible_in_chart (view, chart);
  StrataLaneEvent from = self->selected;

  if (from.track == STRATA_NONE)
    from = (StrataLaneEvent){
      .track = STRATA_TRACK (0, g_bit_nth_lsf (strata_lanes_get (get_timeline (view)->lanes, 0)->kinds, -1), FALSE)
    };
  if (from.events == NULL)
    from.time.end = forward ? visible.start : visible.end;
  strata_event_job_start (self->select_job,
                          &(StrataEventSearch){ chart, forward ? STRATA_EVENT_NEXT : STRATA_EVENT_PREVIOUS, from });
}

static void
on_selection_found (gpointer owner, gpointer result, const GError *error)
{
  StrataTimelineView *self = owner;
  const StrataEventSearch *search = result;
  int pending = self->steps_pending;

  self->steps_pending = 0;
  if (search->chart != strata_chart_view_get_chart (owner)
      || (search->selection == NULL && search->type != STRATA_EVENT_NEAR))
    return;
  strata_view_state_select (strata_chart_view_get_state (owner),
                            search->selection ? strata_selection_ref (search->selection) : NULL);
  if (search->selection == NULL)
    return;

  self->selected = search->event;
  if (pending != 0)
    {
      self->steps_pending = pending - (pending > 0 ? 1 : -1);
      select_adjacent_event (owner, pending > 0);
    }
}

static void
strata_timeline_view_move (StrataChartView *view, GtkDirectionType direction)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  StrataViewState *state = strata_chart_view_get_state (view);
  const StrataSelection *selection = strata_view_state_get_selection (state);
  guint32 n_lanes = get_timeline (view)->lanes->lanes->len;
  gboolean forward = direction == GTK_DIR_RIGHT || direction == GTK_DIR_DOWN;

  if (direction == GTK_DIR_UP || direction == GTK_DIR_DOWN)
    {
      guint32 lane =
          self->selected.track == STRATA_NONE ? 0 : STRATA_TRACK_LANE (self->selected.track) + (forward ? 1 : -1);

      if (lane < n_lanes)
        select_lane (view, lane);
    }
  else if (n_lanes == 0 || (selection != NULL && selection->type == STRATA_SELECTION_SAMPLE))
    {
      strata_time_chart_step_sample (view, forward);
      if (strata_view_state_get_selection (state) != NULL)
        pan_to_range (view, strata_view_state_get_selection (state)->range);
    }
  else if (strata_job_is_running (self->select_job))
    self->steps_pending += forward ? 1 : -1;
  else
    select_adjacent_event (view, forward);
}

static void
on_located (gpointer owner, gpointer result, const GError *error)
{
  const StrataEventSearch *search = result;

  STRATA_TIMELINE_VIEW (owner)->selected = search->event;
  if (search->chart == strata_chart_view_get_chart (owner) && search->event.track != STRATA_NONE)
    {
      pan_to_range (owner, search->event.time);
      reveal_lane (owner, STRATA_TRACK_LANE (search->event.track));
    }
  gtk_widget_queue_draw (owner);
}

/* Finds out where @chart, which may be NULL, draws the selection. */
static void
locate_selection (StrataTimelineView *self, StrataChart *chart)
{
  const StrataSelection *selection =
      strata_view_state_get_selection (strata_chart_view_get_state (STRATA_CHART_VIEW (self)));

  strata_job_stop (self->locate_job);
  self->selected = (StrataLaneEvent){ .track = STRATA_NONE };
  self->hovered.events = NULL;
  if (chart != NULL && selection != NULL && selection->type == STRATA_SELECTION_EVENT
      && strata_selection_has_range (selection))
    strata_event_job_start (self->locate_job,
                            &(StrataEventSearch){ chart, STRATA_EVENT_SAME, { selection->events, selection->event } });
}

static void
on_selection_changed (StrataTimelineView *self)
{
  const StrataSelection *selection =
      strata_view_state_get_selection (strata_chart_view_get_state (STRATA_CHART_VIEW (self)));

  strata_lane_editor_set_target (self->editor, NULL);
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), "zoom-to-range")),
      selection != NULL && strata_selection_has_range (selection));
  locate_selection (self, strata_chart_view_get_chart (STRATA_CHART_VIEW (self)));
  strata_chart_view_update (STRATA_CHART_VIEW (self));
}

/* The widget. */

static void
outline_event (GtkSnapshot *snapshot, const StrataScene *scene, const StrataLaneEvent *event, StrataColor color)
{
  const StrataHit *hit = event->events != NULL ? strata_scene_find_hit (scene, STRATA_HIT_TRACK, event->track) : NULL;

  if (hit != NULL)
    strata_draw_outline (snapshot, strata_scene_place_range (scene, hit->box, event->time, 4), color);
}

static void
strata_timeline_view_draw_overlay (StrataChartView *view, GtkSnapshot *snapshot, const StrataScene *scene)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));
  const StrataHit *lane = strata_scene_find_hit (scene, STRATA_HIT_LANE, STRATA_TRACK_LANE (self->selected.track));
  double x, y;

  if (lane != NULL)
    strata_draw_box (snapshot, strata_box_inset (lane->box, -2, 0),
                     strata_color_with_alpha (scene->palette->accent, 0.2));
  strata_lane_editor_draw (self->editor, snapshot);
  if (strata_view_state_has_picked_time (strata_chart_view_get_state (view)))
    strata_time_chart_draw_range (snapshot, scene,
                                  strata_view_state_get_picked_time (strata_chart_view_get_state (view)), 0.11);
  if (selection != NULL && selection->type == STRATA_SELECTION_SAMPLE)
    strata_time_chart_draw_range (snapshot, scene, selection->range, 0.18);
  if (strata_chart_view_get_pointer (view, &x, &y) && strata_box_contains (scene->plot, x, y))
    strata_draw_box (snapshot, (StrataBox){ x, scene->plot.y, 1, scene->plot.height },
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
  g_clear_pointer (&self->editor, strata_lane_editor_free);
  g_clear_object (&self->actions);
}

static void
strata_timeline_view_class_init (StrataTimelineViewClass *klass)
{
  StrataChartViewClass *view_class = STRATA_CHART_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_timeline_view_dispose;
  view_class->fill_viewport = strata_timeline_view_fill_viewport;
  view_class->draw_overlay = strata_timeline_view_draw_overlay;
  view_class->hover = strata_timeline_view_hover;
  view_class->select = strata_timeline_view_select;
  view_class->select_for_menu = strata_timeline_view_select_for_menu;
  view_class->click = strata_timeline_view_click;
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
  self->hover_job = strata_event_job_new (on_hover_found, self);
  self->select_job = strata_event_job_new (on_selection_found, self);
  self->locate_job = strata_event_job_new (on_located, self);
  self->selected.track = STRATA_NONE;
}

static void
zoom_to_range (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  if (strata_chart_view_get_scene (view) != NULL)
    strata_timeline_view_fit (view, TRUE);
}

StrataChartView *
strata_timeline_view_new (StrataViewState *state)
{
  StrataTimelineView *self =
      strata_chart_view_new (STRATA_TYPE_TIMELINE_VIEW, state, _ ("Timeline of states and events"));

  self->actions = g_simple_action_group_new ();
  self->editor = strata_lane_editor_new (STRATA_CHART_VIEW (self), G_ACTION_MAP (self->actions));
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), &(GActionEntry){ "zoom-to-range", zoom_to_range }, 1,
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "lanes", G_ACTION_GROUP (self->actions));
  g_signal_connect_object (state, "visible-time-changed", G_CALLBACK (strata_chart_view_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "picked-time-changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "selection-changed", G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "loaded", G_CALLBACK (locate_selection), NULL);
  on_selection_changed (self);
  return STRATA_CHART_VIEW (self);
}
