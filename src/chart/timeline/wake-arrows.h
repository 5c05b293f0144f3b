/* Draws, over the lanes, the critical path and the arrow from a wait's waker. */
#pragma once

#include "chart/scene/scene.h"
#include "chart/timeline/lanes.h"

/* The path that the lanes show, or NULL. */
const StrataCriticalPath *strata_lanes_get_path (const StrataLanes *lanes);
/* @middles has the y of each lane's states, in sight or not. @wait may be NULL. */
void strata_wake_arrows_draw (StrataScene *scene, const StrataLanes *lanes, const double *middles,
                              const StrataWait *wait);
