/* The lanes as rows under a heading for each process. On screen they scroll; in a figure they shrink to fit. */
#pragma once

#include "chart/bins.h"
#include "chart/chart.h"
#include "chart/samples.h"

typedef struct _StrataLaneRows StrataLaneRows;

/* Borrows both. With @samples, which may be NULL, a process's heading shows its states. */
StrataLaneRows *strata_lane_rows_new (const StrataLanes *lanes, const StrataSampleStack *samples, StrataRange time);
void strata_lane_rows_free (StrataLaneRows *self);
double strata_lane_rows_get_height (const StrataLaneRows *self);
/* The room that their labels would like. */
double strata_lane_rows_measure_labels (const StrataLaneRows *self);
/* The top and height of a lane among all the rows, as they are when they scroll. */
StrataBox strata_lane_rows_find (const StrataLaneRows *self, guint32 lane);
/* Labels go left of the scene's plot. Adds the functions that it draws to @legend. */
void strata_lane_rows_draw (const StrataLaneRows *self, const StrataViewport *viewport, StrataScene *scene,
                            StrataBox box, StrataLegend *legend, GCancellable *cancellable);
