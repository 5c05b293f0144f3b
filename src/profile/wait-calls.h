/* The C library's calls in which a thread waits for another. A wait event does not say what it waited for, but the
 * call on its stack does. */
#pragma once

#include "profile/kinds.h"

/* What a thread does in the function with this symbol: STRATA_ACTIVITY_LOCK_MUTEX, _CONDITION or _JOIN. It is
 * STRATA_ACTIVITY_LOCK for any other function. */
StrataActivity strata_wait_call_get_activity (const char *symbol);
