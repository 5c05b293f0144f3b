/* The rows of one view in the order that gprofng prints them, matched across the runs of a comparison. */
#pragma once

#include "analysis/stacks/paths.h"
#include "cli/gprofng-text/session.h"

typedef struct _TextRows TextRows;

/* Stands for a row whose values are all 0. */
#define TEXT_ZERO_ROW (STRATA_TOTAL_ROW - 1)

/* Returns gprofng's name for a row, for a view whose own names differ from gprofng's. */
typedef char *(*TextNameFunc) (const StrataTable *table, guint row, gconstpointer data);

/* Computes @view for each of @queries. Returns NULL after a failure, or if @queries is NULL. */
TextRows *text_rows_new (TextSession *session, GPtrArray *queries, const StrataView *view,
                         const char *const *selection);
/* Computes @view for the sum of the runs, for a report whose layout cannot compare them. */
TextRows *text_rows_new_uncompared (TextSession *session, const StrataView *view, const char *const *selection);
void text_rows_free (TextRows *self);
void text_rows_set_names (TextRows *self, TextNameFunc func, gconstpointer data);
/* Metrics sort with the largest first, and ties between functions by name. */
void text_rows_sort (TextRows *self, const TextItem *by, gboolean reversed);

guint text_rows_get_n_rows (const TextRows *self);
/* The rows under @parent; STRATA_TOTAL_ROW gives the top level. Sort first. */
const guint32 *text_rows_get_children (const TextRows *self, guint parent, guint *n_children);
/* Returns the guint32 rows that a flat list prints: the top level and the total, up to the session's limit. */
GArray *text_rows_list_shown (const TextRows *self, const TextSession *session);
/* Returns the first table that has @row, and sets *@table_row to its row there. */
const StrataTable *text_rows_get_table (const TextRows *self, guint row, guint *table_row);

/* These take STRATA_TOTAL_ROW too. The name is one line. Times are in ns, and NAN is a value that was not measured. */
char *text_rows_dup_name (const TextRows *self, guint row);
double text_rows_get_value (TextRows *self, const TextItem *item, guint side, guint row);
/* The value of a metric that has no flavors, or 0 if it was not measured. It is only for rows that are not compared. */
gint64 text_rows_get_sum (const TextRows *self, const char *metric, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextRows, text_rows_free)
