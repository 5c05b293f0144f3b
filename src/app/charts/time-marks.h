/* What the views with a time axis share. */
#pragma once

#include "app/charts/chart-view.h"

/* The time between two places, within the scene's. */
StrataRange strata_time_between (const StrataScene *scene, double x1, double x2);
/* Tints @range over the scene's plot, with a line at either end. */
void strata_snapshot_range (GtkSnapshot *snapshot, const StrataScene *scene, StrataRange range, double opacity);
/* The sample that a STRATA_HIT_SAMPLES means at @x, or STRATA_NONE. */
guint32 strata_chart_view_pick_sample (StrataChartView *view, const StrataHit *hit, double x);
/* With STRATA_NONE these clear the card and the selection. */
void strata_chart_view_describe_sample (StrataChartView *view, guint32 sample);
void strata_chart_view_select_sample (StrataChartView *view, guint32 sample);
/* Selects the sample after or before the selected one in its process, or the first if none is selected. */
void strata_chart_view_step_sample (StrataChartView *view, gboolean forward);
