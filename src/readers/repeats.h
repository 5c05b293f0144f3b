/* Tells the repeats of a run from its parts. Recordings that overlap in time are parts of one run, as ranks are. */
#pragma once

#include "profile/records.h"

/* For each of @runs, the number of its repeat. They count from 0, in the order of their first recordings. */
guint *strata_repeats_number (const StrataRun *runs, guint n_runs);
