/* The entries of a timeline's legend, and the ids by which the user hides them. Categories that share a color share an
 * entry. */
#pragma once

#include "chart/layout/lane-choices.h"
#include "chart/scene/legend.h"
#include "chart/timeline/lanes.h"

/* Adds the states, the calls and the heap events that occur in @lanes, in groups. @activities has a bit for each
 * further activity that the chart shows. */
void strata_timeline_legend_add_categories (StrataLegend *legend, const StrataPalette *palette,
                                            const StrataLanes *lanes, guint32 activities);
void strata_timeline_legend_add_function (StrataLegend *legend, StrataColor color, const char *name);
/* Makes @scene leave out what the user hid. */
void strata_timeline_legend_hide (const StrataLaneChoices *choices, StrataScene *scene);
