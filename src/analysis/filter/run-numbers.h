/* Finds the tests of an expression that name a thread, an address or the like by a number that holds in only one
 * run. */
#pragma once

#include <glib.h>

/* Returns the first name in @expression that is tested against such a number, or NULL. With @has_ranks, PID and RANK
 * do not count, because a rank is the same in every run. */
char *strata_filter_find_run_number (const char *expression, gboolean has_ranks);
