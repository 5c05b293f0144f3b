/* A sorted table as a GListModel of StrataRow: the Total row if it has one, and then the rows that are not inside a
 * collapsed row. So it serves lists and trees alike. Items are made on demand.
 *
 * An item stands for a position, and emits "changed" when another row comes to be there. A new table therefore adds or
 * removes items only at the end, and a list view keeps its widgets. */
#pragma once

#include "model/sorted-table.h"

#define STRATA_TYPE_ROW_LIST (strata_row_list_get_type ())
G_DECLARE_FINAL_TYPE (StrataRowList, strata_row_list, STRATA, ROW_LIST, GObject)

#define STRATA_TYPE_ROW (strata_row_get_type ())
G_DECLARE_FINAL_TYPE (StrataRow, strata_row, STRATA, ROW, GObject)

StrataRowList *strata_row_get_list (StrataRow *self);
guint strata_row_get_position (StrataRow *self);

/* It emits "refilled" after each change, once its items have emitted theirs. */
StrataRowList *strata_row_list_new (void);
/* @sorted_table may be NULL. */
void strata_row_list_set (StrataRowList *self, StrataSortedTable *sorted_table);
/* NULL while it is empty. */
StrataSortedTable *strata_row_list_get_sorted_table (StrataRowList *self);
StrataTable *strata_row_list_get_table (StrataRowList *self);

guint strata_row_list_get_length (StrataRowList *self);
/* A row, or STRATA_TOTAL_ROW. */
guint strata_row_list_get_row (StrataRowList *self, guint position);
guint strata_row_list_get_depth (StrataRowList *self, guint position);
/* G_MAXUINT if the row is not shown. */
guint strata_row_list_find (StrataRowList *self, guint row);

gboolean strata_row_list_has_children (StrataRowList *self, guint row);
gboolean strata_row_list_is_expanded (StrataRowList *self, guint row);
void strata_row_list_set_expanded (StrataRowList *self, guint position, gboolean expanded);
/* Opens the costliest path down from @position, and returns the position of its end. */
guint strata_row_list_open_hot_path (StrataRowList *self, guint position);
