/* Arranges a timeline's lanes by their labels: a drag moves a lane, a drag of its lower edge resizes it, and the
 * context menu has the same and more as the actions lanes.pinned, lanes.collapsed, lanes.move(i) and lanes.resize(i).
 */
#pragma once

#include "app/charts/chart-view.h"

typedef struct _StrataLaneEditor StrataLaneEditor;

/* Adds its actions to @actions. @view and @actions must outlive it. */
StrataLaneEditor *strata_lane_editor_new (StrataChartView *view, GActionMap *actions);
void strata_lane_editor_free (StrataLaneEditor *self);
/* Makes the actions apply to the lane or the heading of @hit, or with NULL to nothing. */
void strata_lane_editor_set_target (StrataLaneEditor *self, const StrataHit *hit);
/* Handles a click on an arrow or on an entry of the legend. */
void strata_lane_editor_click (StrataLaneEditor *self, const StrataHit *hit);
/* Returns FALSE for a drag that did not start on a label. */
gboolean strata_lane_editor_drag (StrataLaneEditor *self, const StrataDrag *drag);
gboolean strata_lane_editor_is_on_edge (StrataLaneEditor *self, double x, double y);
void strata_lane_editor_draw (StrataLaneEditor *self, GtkSnapshot *snapshot);
