/* Helpers for the chart views that have a time axis: they convert and draw time ranges, and select samples. */
#pragma once

#include "app/charts/chart-view.h"

/* The time range between two x coordinates, clamped to the scene's time. */
StrataRange strata_time_chart_get_range (const StrataScene *scene, double x1, double x2);
/* Tints @range over the scene's plot, with a line at either end. */
void strata_time_chart_draw_range (GtkSnapshot *snapshot, const StrataScene *scene, StrataRange range, double opacity);
/* The sample at @x if @hit is a STRATA_HIT_SAMPLES, and otherwise STRATA_NONE. */
guint32 strata_time_chart_pick_sample (StrataChartView *view, const StrataHit *hit, double x);
/* With STRATA_NONE, the first clears the hover text and the second clears the selection. */
void strata_time_chart_describe_sample (StrataChartView *view, guint32 sample);
void strata_time_chart_select_sample (StrataChartView *view, guint32 sample);
/* Selects the sample after or before the selected one in its process, or the first if none is selected. */
void strata_time_chart_step_sample (StrataChartView *view, gboolean forward);
