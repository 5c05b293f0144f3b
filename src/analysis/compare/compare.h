/* One table from the same view of several runs. Rows are matched by identity, and trees by path. */
#pragma once

#include "analysis/query/repeats.h"
#include "analysis/table/view.h"

/* @queries are the baselines and then, last, the run in question. For each metric column ID there are:
 *   ID                       the run's own value
 *   baseline.ID              the first baseline's; baseline2.ID and so on for more
 *   delta.ID and ratio.ID    the run against the first baseline; delta2.ID and so on against the others
 * Where a side has repeats, its values are their means, and there are also:
 *   spread.ID, spread.baseline.ID    the standard deviation among them
 *   low.delta.ID and high.delta.ID   the 95% interval of the change
 * The text column “presence” is "gone" for a row that the run lacks, and "new" for one that the first baseline lacks.
 * STRATA_SETTING_COMPARE decides which are there. Rows and filters are those of the last query where it has the row.
 * With one query this is strata_view_compute(). Blocks, so call it from a task. */
StrataTable *strata_compare_view (const StrataView *view, StrataQuery *const *queries, guint n_queries,
                                  const char *const *selection, GCancellable *cancellable, GError **error);
/* "Elapsed time: 5.70 s → 2.10 s (−3.60 s, ×0.37)", then what strata_compare_describe_runs() says: the line that leads
 * a comparison. */
char *strata_compare_describe_elapsed (StrataQuery *const *queries, guint n_queries);
/* "Baseline: the mean of 3 repeats · This run: the sum of 4 parts"; NULL if every side is one recording. */
char *strata_compare_describe_runs (StrataQuery *const *queries, guint n_queries);
/* The table of the run in question within a compared table, or @table itself if it is no comparison. If @own_row is
 * not NULL, it gets what @row is there, or STRATA_NONE if only another run has that row. */
const StrataTable *strata_compare_get_own (const StrataTable *table, guint row, guint *own_row);
/* Refuses a filter that names things by numbers which mean something else in another run than @profile's. */
gboolean strata_compare_check_filter (const StrataProfile *profile, const char *expression, GError **error);
