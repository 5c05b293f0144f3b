/* The toolbar above the lanes: finding, grouping, sorting and fitting them, their depth, and zooming. */
#pragma once

#include "app/charts/chart-view.h"

GtkWidget *strata_lane_toolbar_new (StrataChartView *view);
