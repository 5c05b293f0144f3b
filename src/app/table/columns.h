/* The columns of a GtkColumnView that shows sorted tables: which of them fit, their widths, their order and the arrow
 * of the sort order. A column is reused for whatever comes to stand in its place, so its cells need not be made
 * again. */
#pragma once

#include "model/row-list.h"

#include <adwaita.h>

typedef struct _StrataTableColumns StrataTableColumns;

/* Called for a click on a title. @column is NULL for the name. */
typedef void (*StrataSortFunc) (gpointer owner, const StrataColumn *column);

/* It lasts as long as @view. When the user drags a column to another place, the new order goes into @layout. */
StrataTableColumns *strata_table_columns_new (GtkColumnView *view, StrataRowList *rows, StrataTableLayout *layout,
                                              StrataSortFunc sort, gpointer owner);
/* Puts @table, which may be NULL, into the columns and the rows. */
void strata_table_columns_show (StrataTableColumns *self, StrataSortedTable *table);
/* Whether the column with this id is on screen. */
gboolean strata_table_columns_contain (StrataTableColumns *self, const char *id);
