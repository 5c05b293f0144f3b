/* Reads a growing recording again and again, and puts what it read into a view state. It waits between loads, so that
 * it takes at most a fifth of the time. Emits "changed" when one of the answers below may have changed. */
#pragma once

#include "model/view-state.h"

#define STRATA_TYPE_FOLLOWER (strata_follower_get_type ())
G_DECLARE_FINAL_TYPE (StrataFollower, strata_follower, STRATA, FOLLOWER, GObject)

/* It does nothing unless the recording of @state may still grow, and is not being compared. */
StrataFollower *strata_follower_new (StrataViewState *state);
/* Whether the recording has been seen to grow, and may grow further. */
gboolean strata_follower_is_live (StrataFollower *self);
void strata_follower_set_paused (StrataFollower *self, gboolean paused);
