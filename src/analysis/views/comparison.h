#pragma once

#include "analysis/table.h"

/* Lays @tables side by side as strata_compare_view() describes: the baselines first, and the run in question last.
 * Keeps a reference to @tables. */
StrataTable *strata_comparison_new (GPtrArray *tables, GCancellable *cancellable, GError **error);
