/* A page that shows a view's table under a plot of it: a histogram, or the values of each rank. */
#pragma once

#include "app/page.h"

#define STRATA_TYPE_PLOT_PAGE (strata_plot_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataPlotPage, strata_plot_page, STRATA, PLOT_PAGE, StrataPage)
