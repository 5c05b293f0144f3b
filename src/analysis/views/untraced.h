/* I/O that the program can do but that gprofng's collector does not see. */
#pragma once

#include "profile/profile.h"

/* A sentence on the untraced calls that its binaries import, or NULL if there are none. With @file_data_only, only
 * calls that would change a file's bytes or syncs count. The profile owns it. */
const char *strata_describe_untraced_calls (StrataProfile *profile, gboolean file_data_only);
