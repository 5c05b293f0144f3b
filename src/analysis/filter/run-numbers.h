/* Finds the tests of an expression that name a thread, an address or the like by a number that holds in only one
 * run. */
#pragma once

#include <glib.h>

/* A rank is the same in every run, so a test of one does not count. */
typedef enum
{
  STRATA_NO_RANKS,
  STRATA_RANKS_ARE_PIDS, /* as in a database: both PID and RANK give them */
  STRATA_RANKS_BESIDE_PIDS,
} StrataRankNumbers;

/* Returns the first name in @expression that is tested against such a number, or NULL. */
char *strata_filter_find_run_number (const char *expression, StrataRankNumbers ranks);
