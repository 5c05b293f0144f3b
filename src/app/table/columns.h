/* The columns that the table widget shows of a table, their widths, and where they are on the screen. */
#pragma once

#include "model/sorted-table.h"

#include <gtk/gtk.h>

typedef enum
{
  STRATA_CELL_VALUE = 1 << 0,
  STRATA_CELL_PERCENT = 1 << 1,
  STRATA_CELL_BAR = 1 << 2,
  STRATA_CELL_TEXT = 1 << 3,
  STRATA_CELL_NAME = 1 << 4,
} StrataCellParts;

typedef struct
{
  const StrataColumn *column; /* NULL for the name, which is the first */
  StrataCellParts parts;
  int width;
  gboolean was_resized;
  int start; /* these two are set by strata_grid_columns_place() */
  int end;
} StrataGridColumn;

typedef struct
{
  StrataSortedTable *sorted_table;
  GArray *items; /* StrataGridColumn */
  int left;      /* these two are the edges of the visible part */
  int right;
} StrataGridColumns;

#define strata_grid_columns_get(self, i) (&g_array_index ((self)->items, StrataGridColumn, i))

/* Chooses the columns to show. One that was shown before keeps its width, so that nothing moves. @widget gives the
 * font. */
void strata_grid_columns_choose (StrataGridColumns *self, StrataSortedTable *sorted_table,
                                 const StrataTableLayout *layout, GtkWidget *widget);
/* Positions the columns, and gives the spare part of @room to the name. Returns their total width. */
int strata_grid_columns_place (StrataGridColumns *self, int room);
void strata_grid_columns_clear (StrataGridColumns *self);

/* A box that puts each child under a column, and does not even measure those out of sight. @self must outlive it. */
GtkWidget *strata_grid_columns_row_new (StrataGridColumns *self, const char *css_name);
/* Widens the columns to fit the row's numbers, because a truncated number would be misread. Returns whether any column
 * was widened. */
gboolean strata_grid_columns_widen_for (StrataGridColumns *self, GtkWidget *row);
