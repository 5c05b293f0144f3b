/* The text around an exported chart: its title, the run, the active filters and the warnings. */
#pragma once

#include "chart/layout/chart-types.h"

/* The height that the frame takes from a figure. @warnings are the chart's, most severe first. */
double strata_figure_frame_measure (const StrataChart *chart, const StrataViewport *viewport,
                                    const GPtrArray *warnings);
/* Returns the room that is left for the chart. */
StrataBox strata_figure_frame_draw (const StrataChart *chart, const StrataViewport *viewport, const GPtrArray *warnings,
                                    StrataScene *scene);
