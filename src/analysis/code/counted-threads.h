/* The threads that a mean is taken over. A thread counts for a metric if it has any of it in the whole recording and
 * the filter does not rule the thread out. So a thread that never ran the code in question counts as 0, whereas a
 * helper thread that never ran at all does not lower the mean. */
#pragma once

#include "analysis/grouping/totals.h"

/* Totals by thread, whose sums are not 0 exactly for the threads that count. */
StrataTotals *strata_counted_threads_compute (StrataQuery *query, GCancellable *cancellable, GError **error);
/* Whether a database has values for more than one thread. */
gboolean strata_profile_has_ranks (const StrataProfile *profile);
