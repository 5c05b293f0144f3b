#include "app/charts/histogram.h"

#include "app/charts/row-view.h"

#include <glib/gi18n.h>

#define HEIGHT 140

GtkWidget *
strata_histogram_new (StrataTable *table)
{
  GtkWidget *view = strata_chart_view_new (STRATA_TYPE_ROW_VIEW, NULL, _ ("Histogram"));

  gtk_widget_set_size_request (view, -1, HEIGHT);
  strata_chart_view_load (STRATA_CHART_VIEW (view), &strata_sizes_chart, &(StrataChartSource){ .table = table });
  return view;
}
