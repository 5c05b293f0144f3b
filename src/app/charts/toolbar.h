/* The toolbar above a chart that can be zoomed. */
#pragma once

#include "app/charts/chart-view.h"

/* Makes @view the content of @page, under a toolbar with its zoom buttons and @hint. Returns the box in the toolbar for
 * the page's own controls. */
GtkBox *strata_chart_toolbar_add (StrataPage *page, StrataChartView *view, const char *hint);
/* @action is a detailed name, such as "chart.zoom(1.0)". @tooltip is also its accessible name. */
GtkWidget *strata_chart_button_new (const char *icon, const char *tooltip, const char *action);
