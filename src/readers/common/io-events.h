/* What the readers of I/O events agree on. */
#pragma once

#include <glib.h>

/* No real call has more. */
#define STRATA_MAX_TRANSFER (G_GINT64_CONSTANT (1) << 46)
#define STRATA_MAX_ERRNO 4095

/* The file of the calls that have none. Not translated: scripts and saved filters name it. */
#define STRATA_OTHER_FILE "<Other IO activity>"
