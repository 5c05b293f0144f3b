/* The columns of the table widget, and the cells that they make. */
#pragma once

#include "model/row-list.h"

#include <gtk/gtk.h>

typedef enum
{
  STRATA_CELL_VALUE = 1 << 0,
  STRATA_CELL_PERCENT = 1 << 1,
  STRATA_CELL_BAR = 1 << 2,
} StrataCellParts;

GtkColumnViewColumn *strata_name_column_new (StrataRowList *rows);
/* Enough for the first names, within reason. */
int strata_name_column_choose_width (const StrataArrangement *arrangement, GtkWidget *widget);
/* Shows the column with the same id as @column in whatever table @rows holds. @widget gives the font. */
GtkColumnViewColumn *strata_value_column_new (StrataRowList *rows, const StrataTable *table, const StrataColumn *column,
                                              StrataCellParts parts, GtkWidget *widget);
/* The position of the line that @widget is part of, or G_MAXUINT. */
guint strata_cell_get_position (GtkWidget *widget);
