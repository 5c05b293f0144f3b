/* Sorts recordings into repeats of a run. Recordings that overlap in time are parts of one repeat, as MPI ranks are. */
#pragma once

#include "profile/records.h"

/* For each of @runs, the number of its repeat. They count from 0, in the order of their first recordings. */
guint *strata_repeats_number (const StrataRun *runs, guint n_runs);
