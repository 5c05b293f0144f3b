/* The rows of one view in the order that gprofng prints them, matched across the runs of a comparison. */
#pragma once

#include "analysis/stacks/paths.h"
#include "cli/gprofng-text/session.h"

typedef struct _TextRanking TextRanking;

/* Stands for a row whose values are all 0. */
#define TEXT_ZERO_ROW (STRATA_TOTAL_ROW - 1)

/* gprofng's name for a row, where that is not the table's own. */
typedef char *(*TextNameFunc) (const StrataTable *table, guint row, gconstpointer data);

/* Computes @view for each of @queries. Returns NULL after a failure, or if @queries is NULL. */
TextRanking *text_ranking_new (TextSession *session, GPtrArray *queries, const char *view,
                               const char *const *selection);
/* For reports that have no columns in which to compare runs: the view of their sum. */
TextRanking *text_ranking_new_uncompared (TextSession *session, const char *view, const char *const *selection);
void text_ranking_free (TextRanking *self);
void text_ranking_set_names (TextRanking *self, TextNameFunc func, gconstpointer data);
/* Metrics sort with the largest first, and ties between functions by name. */
void text_ranking_sort (TextRanking *self, const TextItem *by, gboolean reversed);

guint text_ranking_get_n_rows (const TextRanking *self);
/* The rows under @parent, once sorted; STRATA_TOTAL_ROW gives the top level. */
const guint32 *text_ranking_get_children (const TextRanking *self, guint parent, guint *n_children);
/* The first table that has @row, and in *@table_row its row there. */
const StrataTable *text_ranking_get_table (const TextRanking *self, guint row, guint *table_row);

/* These take STRATA_TOTAL_ROW too. The name is one line. Times are in ns, and NAN is a value that was not measured. */
char *text_ranking_dup_name (const TextRanking *self, guint row);
double text_ranking_get_value (TextRanking *self, const TextItem *item, guint side, guint row);
/* A metric without a flavor, on the first side; 0 if it was not measured. */
gint64 text_ranking_get_sum (const TextRanking *self, const char *metric, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextRanking, text_ranking_free)
