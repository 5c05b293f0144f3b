/* What the numbers of this machine's system calls mean for a thread that is blocked in one. */
#pragma once

#include "format/observations.h"

#include <glib.h>

/* Returns FALSE if that depends on the descriptor which is the first argument. It does not know futex(). */
gboolean strata_system_call_get_wait (long number, const guint64 *arguments, StrataWaitKind *kind);
