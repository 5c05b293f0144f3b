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
/* Refuses a filter that names things by numbers of @profile, because those mean something else in another run. */
gboolean strata_compare_check_filter (const StrataProfile *profile, const char *expression, GError **error);
