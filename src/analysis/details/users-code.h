/* Leads from a library call, or from any events, to the user's own code. These block, and return NULL if there is no
 * such code; they set @error only if they fail. */
#pragma once

#include "analysis/query/query.h"

/* The user's innermost frame in the costliest of the stacks that pass @filter, which may be NULL. */
char *strata_find_users_location (StrataQuery *query, const char *filter, GCancellable *cancellable, GError **error);
/* The same for the stacks of @location, if that is in the C or C++ runtime. NULL if it is the user's already. */
char *strata_find_users_caller (StrataQuery *query, const char *location, GCancellable *cancellable, GError **error);
