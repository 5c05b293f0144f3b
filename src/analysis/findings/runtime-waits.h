/* Tells the CPU time that a parallel runtime spends on waiting from the work. */
#pragma once

#include "analysis/query/call-sites.h"

/* Returns, for each stack, whether it is such a wait. */
guint8 *strata_mark_runtime_waits (const StrataSites *sites);
