/* Draws a dashed line through the waits whose edges were inferred rather than seen. It does so only in a close view of
 * threads' lanes, where single spans show. */
#pragma once

#include "chart/scene/scene.h"
#include "chart/timeline/lanes.h"

/* Whether some view of @lanes could have marks. */
gboolean strata_lanes_have_estimates (const StrataLanes *lanes);
/* Marks the @n_lanes lanes from @first_lane, whose tracks @scene already has. Returns whether it drew a mark. */
gboolean strata_estimate_marks_draw (StrataScene *scene, const StrataLanes *lanes, guint32 first_lane, guint32 n_lanes,
                                     GCancellable *cancellable);
