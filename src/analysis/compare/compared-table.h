/* The tables of several runs, joined into one. */
#pragma once

#include "analysis/table/table.h"

/* Lays tables side by side as strata_compare_view() describes. @sides has the baselines first, and the run in question
 * last. Each is a GPtrArray with a table for each of its repeats, in the order of strata_query_list_repeats(). */
StrataTable *strata_compared_table_new (const GPtrArray *sides, GCancellable *cancellable, GError **error);
/* Returns the table of the run in question within a compared table, or @table itself if it is not a comparison. If
 * @own_row is not NULL, it gets the number of @row in that table, or STRATA_NONE if only another run has the row. */
const StrataTable *strata_compare_get_own (const StrataTable *table, guint row, guint *own_row);
/* Whether only a baseline has this row. FALSE if @table is no comparison. */
gboolean strata_compare_row_is_gone (const StrataTable *table, guint row);
/* Whether the first baseline lacks this row. FALSE if @table is no comparison. */
gboolean strata_compare_row_is_new (const StrataTable *table, guint row);
