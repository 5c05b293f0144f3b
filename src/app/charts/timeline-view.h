/* The timeline: zooms, pans, selects samples, events, lanes and ranges, and lets the user arrange its lanes. */
#pragma once

#include "app/charts/chart-view.h"

#define STRATA_TYPE_TIMELINE_VIEW (strata_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (StrataTimelineView, strata_timeline_view, STRATA, TIMELINE_VIEW, StrataChartView)

StrataChartView *strata_timeline_view_new (StrataViewState *state);
