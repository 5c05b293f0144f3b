/* The chip that keeps only the time on a critical path. A filter has one at most. */
#pragma once

#include "model/view-state.h"

gboolean strata_view_state_has_path_chip (StrataViewState *self);
/* Adds the chip for the path of the whole run, or removes the one that is there. Without wake-ups, the state shows a
 * message instead. */
void strata_view_state_toggle_path_chip (StrataViewState *self);
/* The command "Path to Here": keeps what the selected wait, other event or range was waiting on. */
gboolean strata_view_state_can_follow_selection (StrataViewState *self);
void strata_view_state_follow_selection (StrataViewState *self);
