/* What the timeline's pointer and keys pick. */
#include "analysis/query/record-filters.h"
#include "app/charts/timeline-view-private.h"
#include "base/units.h"

#include <glib/gi18n.h>

#define REACH 3 /* pixels */

static const StrataTimeline *
get_timeline (StrataChartView *view)
{
  return strata_chart_get_timeline (strata_chart_view_get_chart (view));
}

static void
look_near (StrataChartView *view, StrataJob *job, const StrataHit *hit, double x)
{
  const StrataScene *scene = strata_chart_view_get_scene (view);
  gint64 time = strata_scene_x_to_time (scene, x);

  strata_event_job_start (job, &(StrataEventQuestion){ strata_chart_view_get_chart (view),
                                                       STRATA_EVENT_NEAR,
                                                       { .time = { time, time }, .track = hit->index },
                                                       strata_scene_x_to_time (scene, x + REACH) - time });
}

static void
on_hover_found (gpointer owner, gpointer result, const GError *error)
{
  StrataTimelineView *self = owner;
  const StrataEventQuestion *answer = result;
  const StrataScene *scene = strata_chart_view_get_scene (owner);
  double x, y;

  self->hovered = answer->event;
  strata_chart_view_set_card (owner, answer->text);
  gtk_widget_queue_draw (owner);
  if (self->hover_is_stale && scene != NULL && strata_chart_view_get_pointer (owner, &x, &y))
    strata_timeline_view_hover (owner, strata_scene_pick (scene, x, y), x);
}

static char *
describe_heap (StrataChartView *view, double x)
{
  StrataRange time = strata_time_between (strata_chart_view_get_scene (view), x, x + 1);
  g_autofree char *size =
      strata_format_value (STRATA_UNIT_BYTES, strata_heap_plot_get_most (get_timeline (view)->heap, time));
  g_autofree char *moment = strata_format_time (time.start, time.end - time.start);

  return g_strdup_printf (_ ("%s in use\nat %s"), size, moment);
}

void
strata_timeline_view_hover (StrataChartView *view, const StrataHit *hit, double x)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);

  if (hit != NULL && hit->type == STRATA_HIT_TRACK)
    {
      self->hover_is_stale = strata_job_is_running (self->hover_job);
      if (!self->hover_is_stale)
        look_near (view, self->hover_job, hit, x);
      return;
    }

  strata_job_stop (self->hover_job);
  self->hovered.events = NULL;
  if (hit == NULL || hit->type == STRATA_HIT_SAMPLES)
    strata_chart_view_describe_sample (view, strata_chart_view_pick_sample (view, hit, x));
  else
    {
      g_autofree char *text = hit->type == STRATA_HIT_HEAP
                                  ? describe_heap (view, x)
                                  : strata_chart_describe (strata_chart_view_get_chart (view), hit);

      strata_chart_view_set_card (view, text);
    }
}

static void
reveal_lane (StrataChartView *view, guint32 lane)
{
  StrataBox place = strata_lane_rows_find (get_timeline (view)->rows, lane);

  strata_chart_view_reveal (view, place.y, place.height);
}

static void
select_lane (StrataChartView *view, guint32 lane)
{
  const StrataLanes *lanes = get_timeline (view)->lanes;
  g_autofree char *label = strata_lanes_dup_label (lanes, lane), *filter = strata_lanes_dup_filter (lanes, lane);

  strata_view_state_select (strata_chart_view_get_state (view), strata_selection_new_filter (label, filter));
  STRATA_TIMELINE_VIEW (view)->selected.track =
      STRATA_TRACK (lane, g_bit_nth_lsf (strata_lanes_get (lanes, lane)->kinds, -1), FALSE);
  reveal_lane (view, lane);
}

static StrataSelection *
new_heap_selection (StrataChartView *view, double x)
{
  StrataRange time = strata_time_between (strata_chart_view_get_scene (view), x, x + 1);
  g_autofree char *moment = strata_format_time (time.start, time.end - time.start);
  g_autofree char *title = g_strdup_printf (_ ("Heap blocks at %s"), moment);
  g_autofree char *filter = g_strdup_printf ("LIVE_AT(%" G_GINT64_FORMAT ")", time.start);

  return strata_selection_new_filter (title, filter);
}

static StrataSelection *
new_selection (StrataChartView *view, const StrataHit *hit, double x)
{
  const StrataProfile *profile = strata_view_state_get_profile (strata_chart_view_get_state (view));

  if (hit->type == STRATA_HIT_HEAP)
    return new_heap_selection (view, x);
  if (hit->type == STRATA_HIT_SPAN)
    return strata_selection_new_range ((StrataRange){ strata_profile_get_span (profile, hit->index)->start,
                                                      strata_profile_get_span (profile, hit->index)->end });

  g_autofree char *filter = strata_process_dup_filter (profile, hit->index);
  return strata_selection_new_filter (strata_profile_get_process (profile, hit->index)->label, filter);
}

void
strata_timeline_view_select (StrataChartView *view, const StrataHit *hit, double x)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);

  strata_job_stop (self->select_job);
  self->steps_pending = 0;
  if (hit == NULL || hit->type == STRATA_HIT_SAMPLES)
    strata_chart_view_select_sample (view, strata_chart_view_pick_sample (view, hit, x));
  else if (hit->type == STRATA_HIT_TRACK)
    look_near (view, self->select_job, hit, x);
  else if (hit->type == STRATA_HIT_LANE)
    select_lane (view, hit->index);
  else
    strata_view_state_select (strata_chart_view_get_state (view), new_selection (view, hit, x));
}

/* From the selected event; else from the edge of the view, in the selected lane or the first. */
static void
step (StrataChartView *view, gboolean forward)
{
  StrataTimelineView *self = STRATA_TIMELINE_VIEW (view);
  StrataChart *chart = strata_chart_view_get_chart (view);
  StrataRange visible = strata_timeline_view_get_visible (view, chart);
  StrataLaneEvent from = self->selected;

  if (from.track == STRATA_NONE)
    from = (StrataLaneEvent){
      .track = STRATA_TRACK (0, g_bit_nth_lsf (strata_lanes_get (get_timeline (view)->lanes, 0)->kinds, -1), FALSE)
    };
  if (from.events == NULL)
    from.time.end = forward ? visible.start : visible.end;
  strata_event_job_start (self->select_job,
                          &(StrataEventQuestion){ chart, forward ? STRATA_EVENT_NEXT : STRATA_EVENT_PREVIOUS, from });
}

static void
on_selection_found (gpointer owner, gpointer result, const GError *error)
{
  StrataTimelineView *self = owner;
  const StrataEventQuestion *answer = result;
  int pending = self->steps_pending;

  self->steps_pending = 0;
  if (answer->chart != strata_chart_view_get_chart (owner)
      || (answer->selection == NULL && answer->search != STRATA_EVENT_NEAR))
    return;
  strata_view_state_select (strata_chart_view_get_state (owner),
                            answer->selection ? strata_selection_ref (answer->selection) : NULL);
  if (answer->selection == NULL)
    return;

  self->selected = answer->event;
  if (pending != 0)
    {
      self->steps_pending = pending - (pending > 0 ? 1 : -1);
      step (owner, pending > 0);
    }
}

void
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
      strata_chart_view_step_sample (view, forward);
      if (strata_view_state_get_selection (state) != NULL)
        strata_timeline_view_show_time (view, strata_view_state_get_selection (state)->range);
    }
  else if (strata_job_is_running (self->select_job))
    self->steps_pending += forward ? 1 : -1;
  else
    step (view, forward);
}

static void
on_located (gpointer owner, gpointer result, const GError *error)
{
  const StrataEventQuestion *answer = result;

  STRATA_TIMELINE_VIEW (owner)->selected = answer->event;
  if (answer->chart == strata_chart_view_get_chart (owner) && answer->event.track != STRATA_NONE)
    {
      strata_timeline_view_show_time (owner, answer->event.time);
      reveal_lane (owner, STRATA_TRACK_LANE (answer->event.track));
    }
  gtk_widget_queue_draw (owner);
}

void
strata_timeline_view_locate (StrataTimelineView *self, StrataChart *chart)
{
  const StrataSelection *selection =
      strata_view_state_get_selection (strata_chart_view_get_state (STRATA_CHART_VIEW (self)));

  strata_job_stop (self->locate_job);
  self->selected = (StrataLaneEvent){ .track = STRATA_NONE };
  if (chart != NULL && selection != NULL && selection->type == STRATA_SELECTION_EVENT
      && strata_selection_has_range (selection))
    strata_event_job_start (
        self->locate_job, &(StrataEventQuestion){ chart, STRATA_EVENT_SAME, { selection->events, selection->event } });
}

void
strata_timeline_view_start_picking (StrataTimelineView *self)
{
  self->hover_job = strata_event_job_new (on_hover_found, self);
  self->select_job = strata_event_job_new (on_selection_found, self);
  self->locate_job = strata_event_job_new (on_located, self);
  self->selected.track = STRATA_NONE;
}
