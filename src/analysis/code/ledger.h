/* Builds a code view's table: the view walks the tally's positions in rising order, and credits them to rows. */
#pragma once

#include "analysis/code/rows.h"
#include "analysis/code/tally.h"
#include "analysis/view.h"

typedef struct
{
  StrataTally *tally;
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
  guint32 *line_ids; /* by site */
  StrataInterner lines;
  StrataInterner calls;
  GHashTable *file_ids;
} StrataLedger;

StrataLedger *strata_ledger_new (const StrataViewRequest *request, GError **error);
void strata_ledger_free (StrataLedger *self);

/* The row under @parent (STRATA_NONE at the top) that has this type and @key. If it is new, it stands for the node
 * at @position. */
guint32 strata_ledger_get_row (StrataLedger *self, guint32 parent, StrataCodeType type, guint64 key, guint32 position);
guint32 strata_ledger_get_function_row (StrataLedger *self, guint32 parent, guint32 position);
/* The same, but calls from different statements get different rows, where the reader has named statements.
 * @callee is the position that the call leads to. @position may also be an inlined region. */
guint32 strata_ledger_get_call_row (StrataLedger *self, guint32 parent, guint32 position, guint32 callee);
/* The row of a loop, region or statement that the reader has named. */
guint32 strata_ledger_get_scope_row (StrataLedger *self, guint32 parent, guint32 position);
/* A number for each file, by its path; 0 for NULL. */
guint32 strata_ledger_get_file_id (StrataLedger *self, const char *file);
/* A number for the file and line of a position. Reads debug information. */
guint32 strata_ledger_get_line_id (StrataLedger *self, guint32 position);

/* Adds the events that end at @position to a row's exclusive values. */
void strata_ledger_add_exclusive (StrataLedger *self, guint32 row, guint32 position);
/* Adds the positions from @start up to @end to a row's inclusive values, unless it has them already: so recursion
 * counts once. */
void strata_ledger_add_inclusive (StrataLedger *self, guint32 row, guint32 start, guint32 end);
/* Credits each position to the row that @get_row gives it, or to none for STRATA_NONE. A row's inclusive values are
 * those of the events that end there, or in a call made there. Rows are asked for in the order of positions. */
typedef guint32 (*StrataRowOfPosition) (StrataLedger *ledger, guint32 position, gpointer data);
gboolean strata_ledger_credit_positions (StrataLedger *self, StrataRowOfPosition get_row, gpointer data,
                                         GCancellable *cancellable, GError **error);
/* The row's exclusive plus inclusive share of the metric in which that is largest. */
double strata_ledger_get_weight (const StrataLedger *self, guint32 row);
/* Keeps @rows, given by position, for strata_code_table_get_rows_of_nodes(). */
void strata_ledger_keep_rows (StrataLedger *self, const guint32 *rows);

typedef enum
{
  STRATA_LEDGER_FLAT = 0,
  STRATA_LEDGER_TREE = 1 << 0,
  STRATA_LEDGER_SORT_INCLUSIVE = 1 << 1,
  STRATA_LEDGER_EXCLUSIVE_ONLY = 1 << 2, /* one plain column for each metric, whose total is that of the rows */
  STRATA_LEDGER_NO_ATTRIBUTES = 1 << 3,
} StrataLedgerFlags;

/* Moves the rows and values to a new table. */
StrataTable *strata_ledger_finish (StrataLedger *self, const StrataRowKind *row_kind, StrataLedgerFlags flags);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLedger, strata_ledger_free)
