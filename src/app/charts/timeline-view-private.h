#pragma once

#include "app/charts/event-job.h"
#include "app/charts/time-marks.h"
#include "app/charts/timeline-view.h"

struct _StrataTimelineView
{
  StrataChartView parent_instance;
  StrataJob *hover_job;
  StrataJob *select_job;
  StrataJob *locate_job;
  StrataLaneEvent hovered;
  StrataLaneEvent selected; /* where the selected event is drawn; else just the selected lane's first track */
  gboolean hover_is_stale;  /* the pointer moved while its event was being looked for */
  int steps_pending;        /* key presses that came while the one before was being followed */
  gboolean is_dragging;
  StrataRange dragged; /* the range under the drag; when it pans, the visible time at its start */
};

/* The stretch that is, or is about to be, on screen. */
StrataRange strata_timeline_view_get_visible (StrataChartView *view, const StrataChart *chart);
/* Pans just enough to bring @range into view. */
void strata_timeline_view_show_time (StrataChartView *view, StrataRange range);

/* In timeline-picking.c */
void strata_timeline_view_start_picking (StrataTimelineView *self);
void strata_timeline_view_hover (StrataChartView *view, const StrataHit *hit, double x);
void strata_timeline_view_select (StrataChartView *view, const StrataHit *hit, double x);
void strata_timeline_view_move (StrataChartView *view, GtkDirectionType direction);
/* Finds out where @chart, which may be NULL, draws the selection. */
void strata_timeline_view_locate (StrataTimelineView *self, StrataChart *chart);
