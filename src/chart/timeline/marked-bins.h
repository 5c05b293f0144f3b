/* Sums into bins the lanes' events that also pass a second filter, such as that of the selection, so that they can be
 * made to stand out. It caches the sums for the last filter. Any thread may use it. */
#pragma once

#include "chart/scene/scene.h"
#include "chart/timeline/bins.h"

typedef struct _StrataMarkedBins StrataMarkedBins;

StrataMarkedBins *strata_marked_bins_new (const StrataLanes *lanes, StrataRange time);
void strata_marked_bins_free (StrataMarkedBins *self);
/* Returns the same bins as @all, which were made for @scene, with only the events that pass @expression. Blocks.
 * Returns NULL if cancelled, or if @expression is not valid. */
StrataBins *strata_marked_bins_compute (StrataMarkedBins *self, const char *expression, const StrataBins *all,
                                        const StrataScene *scene, GCancellable *cancellable);
