/* What makes a chart stand on its own: the title, the run, the active filters and the warnings. */
#pragma once

#include "chart/chart.h"

/* The height that these take from a figure. */
double strata_figure_measure (const StrataChart *chart, const StrataViewport *viewport);
/* Returns the room that is left for the chart. */
StrataBox strata_figure_draw (const StrataChart *chart, const StrataViewport *viewport, StrataScene *scene);
