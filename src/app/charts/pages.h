#pragma once

#include "app/page.h"

G_DECLARE_FINAL_TYPE (StrataTimelinePage, strata_timeline_page, STRATA, TIMELINE_PAGE, StrataPage)
G_DECLARE_FINAL_TYPE (StrataFlamePage, strata_flame_page, STRATA, FLAME_PAGE, StrataPage)
/* A view's table under a plot of it. */
G_DECLARE_FINAL_TYPE (StrataPlotPage, strata_plot_page, STRATA, PLOT_PAGE, StrataPage)
