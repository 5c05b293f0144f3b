/* Draws the heap's size over time as an area, for the heap chart and the timeline. */
#pragma once

#include "analysis/query/query.h"
#include "chart/scene/scene.h"

typedef struct _StrataHeapPlot StrataHeapPlot;

StrataHeapPlot *strata_heap_plot_new (StrataQuery *query, GCancellable *cancellable, GError **error);
void strata_heap_plot_free (StrataHeapPlot *self);
gboolean strata_heap_plot_is_empty (const StrataHeapPlot *self);
/* The scale goes in the @axis_width left of @box. The label of the peak reaches at most @headroom above @box. */
void strata_heap_plot_draw (const StrataHeapPlot *self, StrataScene *scene, StrataBox box, double axis_width,
                            double headroom);
/* The greatest size within @time. */
gint64 strata_heap_plot_get_most (const StrataHeapPlot *self, StrataRange time);
