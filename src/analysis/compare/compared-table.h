#pragma once

#include "analysis/table/table.h"

/* Lays tables side by side as strata_compare_view() describes. @sides has the baselines first, and the run in question
 * last. Each is a GPtrArray with a table for each of its repeats, in the order of strata_query_list_repeats(). */
StrataTable *strata_comparison_new (const GPtrArray *sides, GCancellable *cancellable, GError **error);
