/* A chart whose parts are a table's rows: a click or an arrow key selects one, and the selection is outlined. */
#pragma once

#include "app/charts/chart-view.h"

#define STRATA_TYPE_ROW_VIEW (strata_row_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (StrataRowView, strata_row_view, STRATA, ROW_VIEW, StrataChartView)

struct _StrataRowViewClass
{
  StrataChartViewClass parent_class;
};

/* The selected row of the chart on screen, or STRATA_NONE. */
guint32 strata_row_view_get_selected (StrataChartView *view);
/* A @row past the table's last clears the selection. */
void strata_row_view_select_row (StrataChartView *view, guint32 row);
