/* The "timeline" chart, with states, heap and lanes, and the "threads" chart, which has only the lanes. The window
 * reads their data to find what the user points at. */
#pragma once

#include "chart/layout/lane-choices.h"
#include "chart/timeline/event-plot.h"
#include "chart/timeline/heap-plot.h"
#include "chart/timeline/lane-rows.h"

typedef struct
{
  StrataStatePlot *state_plot; /* NULL if it is not shown, as is heap */
  StrataHeapPlot *heap;
  StrataStatePlot *baseline_states; /* in a comparison, one of these two is set if the baseline has the data */
  StrataEventPlot *baseline_events;
  StrataLaneChoices *choices;
  StrataLanes *lanes;
  StrataLaneRows *rows;
  guint span_kinds; /* a bit for each StrataSpanKind that has a row */
  double label_width;
} StrataTimeline;

/* @chart must be of one of those two kinds. */
const StrataTimeline *strata_chart_get_timeline (const StrataChart *chart);
