/* Builds a code view's table: the view walks the tree's positions in rising order, and credits them to rows. */
#pragma once

#include "analysis/code/code-rows.h"
#include "analysis/code/tree-sums.h"
#include "analysis/table/view.h"

typedef struct
{
  StrataTreeSums *tree;
  StrataPaths *paths;
  StrataCodeData *data;
  StrataWarnings *warnings; /* they go to the table */

  /* Private. */
  StrataInterner row_ids;
  guint32 capacity;
  guint32 *parents;
  guint32 *covered;   /* for each row, the position up to which its inclusive values are complete */
  gint64 **exclusive; /* [slot][row] */
  gint64 **inclusive;
  guint32 *line_ids; /* by subframe */
  StrataInterner lines;
  StrataInterner calls;
  GHashTable *file_ids;
} StrataCodeTableBuilder;

StrataCodeTableBuilder *strata_code_table_builder_new (const StrataViewRequest *request, GError **error);
void strata_code_table_builder_free (StrataCodeTableBuilder *self);

/* The row under @parent (STRATA_NONE at the top) that has this type and @key. If it is new, it stands for the node
 * at @position. */
guint32 strata_code_table_builder_get_row (StrataCodeTableBuilder *self, guint32 parent, StrataCodeType type,
                                           guint64 key, guint32 position);
guint32 strata_code_table_builder_get_function_row (StrataCodeTableBuilder *self, guint32 parent, guint32 position);
/* The same, but calls from different statements get different rows, where the reader has named statements.
 * @callee is the position that the call leads to. @position may also be an inlined region. */
guint32 strata_code_table_builder_get_call_row (StrataCodeTableBuilder *self, guint32 parent, guint32 position,
                                                guint32 callee);
/* The row of a loop, region or statement that the reader has named. */
guint32 strata_code_table_builder_get_scope_row (StrataCodeTableBuilder *self, guint32 parent, guint32 position);
/* A number for each file, by its path; 0 for NULL. */
guint32 strata_code_table_builder_get_file_id (StrataCodeTableBuilder *self, const char *file);
/* A number for the file and line of a position. Reads debug information. */
guint32 strata_code_table_builder_get_line_id (StrataCodeTableBuilder *self, guint32 position);

/* Adds the events that end at @position to a row's exclusive values. */
void strata_code_table_builder_add_exclusive (StrataCodeTableBuilder *self, guint32 row, guint32 position);
/* Adds the positions from @start up to @end to a row's inclusive values. Positions that the row has already are
 * skipped, so recursion counts once. */
void strata_code_table_builder_add_inclusive (StrataCodeTableBuilder *self, guint32 row, guint32 start, guint32 end);
/* Credits each position to the row that @get_row gives it, or to none for STRATA_NONE. A row's inclusive values are
 * those of the events that end there, or in a call made there. Rows are asked for in the order of positions. */
typedef guint32 (*StrataRowOfPosition) (StrataCodeTableBuilder *builder, guint32 position, gpointer data);
gboolean strata_code_table_builder_credit_positions (StrataCodeTableBuilder *self, StrataRowOfPosition get_row,
                                                     gpointer data, GCancellable *cancellable, GError **error);
/* The row's exclusive plus inclusive share of the metric in which that is largest. */
double strata_code_table_builder_get_weight (const StrataCodeTableBuilder *self, guint32 row);
/* Keeps @rows, given by position, for strata_code_table_get_rows_of_nodes(). */
void strata_code_table_builder_keep_rows (StrataCodeTableBuilder *self, const guint32 *rows);

typedef enum
{
  STRATA_CODE_TABLE_FLAT = 0,
  STRATA_CODE_TABLE_TREE = 1 << 0,
  STRATA_CODE_TABLE_SORT_INCLUSIVE = 1 << 1,
  STRATA_CODE_TABLE_EXCLUSIVE_ONLY = 1 << 2, /* one plain column for each metric, whose total is that of the rows */
  STRATA_CODE_TABLE_NO_ATTRIBUTES = 1 << 3,
} StrataCodeTableFlags;

/* Moves the rows and values to a new table. */
StrataTable *strata_code_table_builder_finish (StrataCodeTableBuilder *self, const StrataRowKind *row_kind,
                                               StrataCodeTableFlags flags);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataCodeTableBuilder, strata_code_table_builder_free)
