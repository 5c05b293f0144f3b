/* Writes on a wide span what it is: "store.lock", "fsync orders.journal". */
#pragma once

#include "chart/scene/scene.h"
#include "chart/timeline/lanes.h"

/* Labels the @n_lanes lanes from @first_lane, whose tracks @scene already has. */
void strata_span_labels_draw (StrataScene *scene, const StrataLanes *lanes, guint32 first_lane, guint32 n_lanes,
                              GCancellable *cancellable);
