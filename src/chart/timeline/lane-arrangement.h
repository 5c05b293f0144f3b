/* Turns a lane for each thread or CPU into the lanes that the user sees: searched, joined by process, collapsed,
 * packed, sorted, pinned and moved. */
#pragma once

#include "chart/layout/lane-choices.h"
#include "chart/timeline/lanes.h"

gboolean strata_lanes_arrange (StrataLanes *self, const StrataLaneChoices *choices, GCancellable *cancellable,
                               GError **error);
/* Joins all lanes into one. Of more than @most, it takes evenly spaced ones and drops the rest. */
void strata_lanes_join (StrataLanes *self, guint most);
