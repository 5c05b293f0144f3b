/* The threads that a mean is taken over. A thread counts for a metric if it has any of it in the whole recording and
 * the filter does not rule the thread out. So a thread that never ran the code in question counts as 0, whereas a
 * helper thread that never ran at all does not lower the mean. */
#pragma once

#include "analysis/grouping/totals.h"

/* Totals by leading thread, whose sums are not 0 exactly for the threads that count. */
StrataTotals *strata_counted_threads_compute (StrataQuery *query, GCancellable *cancellable, GError **error);
/* For each thread, the one that stands for it. In an MPI job that is the first thread of its rank, or of the launcher,
 * since a mean is taken over whole ranks; elsewhere it is the thread itself. The profile owns the result. */
const guint32 *strata_profile_get_leading_threads (StrataProfile *profile);
/* A job's launcher never counts. */
gboolean strata_profile_is_launcher_thread (const StrataProfile *profile, guint32 thread);
/* Whether one of its runs is an MPI job that Strata recorded. */
gboolean strata_profile_has_job (const StrataProfile *profile);

/* Whether it has a job, or is a database with values for more than one thread. */
gboolean strata_profile_has_ranks (const StrataProfile *profile);
