/* The parts of the view “overview” that other code uses. */
#pragma once

#include "analysis/table/table.h"

/* The id and the title of the column for each StrataUsage. */
extern const StrataTerm strata_usages[STRATA_N_USAGES];

/* The table of the view “overview” for @n_samples of the profile's samples from @first, where @query keeps them. */
StrataTable *strata_overview_new (StrataQuery *query, guint32 first, guint32 n_samples, GCancellable *cancellable,
                                  GError **error);
