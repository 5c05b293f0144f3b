/* What the window needs of a "timeline" or "threads" chart. */
#pragma once

#include "chart/heap.h"
#include "chart/lane-rows.h"

typedef struct
{
  StrataSampleStack *samples; /* NULL if they are not shown; likewise the heap */
  StrataHeapPlot *heap;
  StrataLanes *lanes;
  StrataLaneRows *rows;
  guint span_kinds; /* a bit for each StrataSpanKind that has a row */
  double label_width;
} StrataTimeline;

static inline const StrataTimeline *
strata_chart_get_timeline (const StrataChart *chart)
{
  return chart->data;
}
