/* One cell of a table. A column view keeps about 200 for each column, so it is a single widget whose size never
 * depends on its text, and which lays that text out only when it is drawn. */
#pragma once

#include "model/sorted-table.h"

#include <adwaita.h>

typedef enum
{
  STRATA_CELL_VALUE = 1 << 0,
  STRATA_CELL_PERCENT = 1 << 1,
  STRATA_CELL_BAR = 1 << 2,
  STRATA_CELL_TEXT = 1 << 3,
  STRATA_CELL_NAME = 1 << 4,
  STRATA_CELL_STATES = 1 << 5,
} StrataCellParts;

/* What the cells of one column show. They read it again whenever their rows change. */
typedef struct
{
  StrataSortedTable *table;   /* NULL while the column is out of use */
  const StrataColumn *column; /* NULL for the name and the states */
  StrataCellParts parts;
} StrataCellFormat;

#define STRATA_TYPE_TABLE_CELL (strata_table_cell_get_type ())
G_DECLARE_FINAL_TYPE (StrataTableCell, strata_table_cell, STRATA, TABLE_CELL, GtkWidget)

/* Makes the cells of a column. @format must outlive them. */
GtkListItemFactory *strata_cell_factory_new (const StrataCellFormat *format);
/* The width that the first rows of the column need, in the font of @widget. */
int strata_cell_format_measure (const StrataCellFormat *format, GtkWidget *widget);
/* G_MAXUINT if the cell shows no row. */
guint strata_table_cell_get_position (StrataTableCell *self);
gboolean strata_table_cell_has_arrow_at (StrataTableCell *self, double x);
