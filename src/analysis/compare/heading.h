/* The line that leads a comparison: how long the runs took, and what each side is made of. */
#pragma once

#include "analysis/query/query.h"

/* "Elapsed time: 5.70 s → 2.10 s (−3.60 s, ×0.37)", followed by what strata_compare_describe_runs() says. */
char *strata_compare_describe_elapsed (StrataQuery *const *queries, guint n_queries);
/* "Baseline: the mean of 3 repeats · This run: the sum of 4 parts"; NULL if every side is one recording. */
char *strata_compare_describe_runs (StrataQuery *const *queries, guint n_queries);
