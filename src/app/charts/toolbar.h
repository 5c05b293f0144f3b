/* The buttons of a chart that can be zoomed. */
#pragma once

#include "app/charts/chart-view.h"

/* Appends the zoom buttons of @view to @tools, and binds their keys as strata_chart_view_add_controls() does. */
void strata_chart_add_zoom_buttons (GtkBox *tools, StrataChartView *view, gboolean is_main);
/* @action is a detailed name, such as "chart.zoom(1.0)". @tooltip is also its accessible name. */
GtkWidget *strata_chart_button_new (const char *icon, const char *tooltip, const char *action);
