/* Lays the lanes out as rows, under a heading for each process that has several. On screen all but the pinned ones
 * scroll, unless the user wants all to fit; in a figure they shrink to fit. */
#pragma once

#include "chart/layout/lane-choices.h"
#include "chart/timeline/lanes.h"
#include "chart/timeline/state-plot.h"

typedef struct _StrataLaneRows StrataLaneRows;

/* Borrows @lanes and @state_plot. If @state_plot is not NULL, a process's heading shows its states. */
StrataLaneRows *strata_lane_rows_new (const StrataLanes *lanes, const StrataLaneChoices *choices,
                                      const StrataStatePlot *state_plot, StrataRange time);
void strata_lane_rows_free (StrataLaneRows *self);
double strata_lane_rows_get_height (const StrataLaneRows *self);
/* The width that the labels need in order not to be shortened. */
double strata_lane_rows_measure_labels (const StrataLaneRows *self);
/* The top and height of a lane among the rows that scroll, before any stretching. */
StrataBox strata_lane_rows_find (const StrataLaneRows *self, guint32 lane);
/* Labels go left of the scene's plot. Adds the functions that it draws to @legend. Returns whether it marked any span
 * as estimated. */
gboolean strata_lane_rows_draw (const StrataLaneRows *self, const StrataViewport *viewport, StrataScene *scene,
                                StrataBox box, StrataLegend *legend, GCancellable *cancellable);
