/* What the views that sum events by a key have in common. */
#pragma once

#include "analysis/grouping/totals.h"
#include "analysis/table/view.h"

/* Sums the request's events into a table. */
StrataTable *strata_group_events (const StrataViewRequest *request, const StrataGrouping *grouping,
                                  const StrataRowKind *row_kind, StrataTotalsFlags flags, GError **error);

/* A table whose Total row has every measured metric. Its one other row has no name. */
StrataTable *strata_sum_all_events (StrataQuery *query, GCancellable *cancellable, GError **error);

/* An empty table that says how to record who woke whom. */
StrataTable *strata_table_new_without_wakers (StrataQuery *query, const StrataRowKind *row_kind);

/* A has_data function for a view that is always listed. */
gboolean strata_view_always_has_data (const StrataProfile *profile);
/* Whether some recorded events of @kinds have @field. */
gboolean strata_profile_has_field (const StrataProfile *profile, StrataKinds kinds, StrataField field);
/* Whether reading the values of every thread takes so long that it should happen only when the user asks for it. */
gboolean strata_profile_has_costly_threads (const StrataProfile *profile);
/* The sum of a metric in @totals for the key at @index; 0 if it was not measured. */
gint64 strata_totals_get_sum (const StrataTotals *totals, const char *metric, guint index);

/* Adds an attribute column that starts hidden. Each row's key is an index into @records, and its value is the gint64 at
 * @offset in that element. */
void strata_table_add_member (StrataTable *table, const char *id, const char *title, StrataUnit unit, GArray *records,
                              gsize offset);
/* Adds the column “process”, which starts hidden if there is only one. @get_process may return STRATA_NONE. */
typedef guint32 (*StrataRowProcessFunc) (const StrataTable *table, gint64 key);
void strata_table_add_process (StrataTable *table, StrataRowProcessFunc get_process);
/* Drops the metric columns that are not in the NULL-terminated @ids, and shows the rest in that order. The first
 * that has values becomes the sort column. */
void strata_table_keep_metrics (StrataTable *table, const char *const *ids);
/* Drops the rows for which @kept is 0, from a flat table. The totals stay. */
void strata_table_keep_rows (StrataTable *table, const guint8 *kept);
/* The row with @key, which must be there. The table's keys must be in rising order. */
guint strata_table_find_key (const StrataTable *table, gint64 key);
