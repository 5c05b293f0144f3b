#pragma once

#include "profile/profile.h"

/* For each thread, the outermost of the user's functions on its stacks, or NULL: threads that share one do the same
 * job. All are NULL where strata_profile_has_costly_threads(). Kept with the profile. The first call goes through all
 * events, so make it from a task. Returns NULL, with @error set, only if cancelled. */
const char *const *strata_get_start_functions (StrataProfile *profile, GCancellable *cancellable, GError **error);
