/* The columns that the table widget shows of a table, their widths, and where they are on the screen. */
#pragma once

#include "model/arrangement.h"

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
  int start; /* these two as placed */
  int end;
} StrataGridColumn;

typedef struct
{
  StrataArrangement *arrangement;
  GArray *items; /* StrataGridColumn */
  int left;      /* of what is in sight */
  int right;
} StrataGridColumns;

#define strata_grid_columns_get(self, i) (&g_array_index ((self)->items, StrataGridColumn, i))

/* A column that it had before keeps its width, so nothing moves. @widget gives the font. */
void strata_grid_columns_choose (StrataGridColumns *self, StrataArrangement *arrangement, const StrataLayout *layout,
                                 GtkWidget *widget);
/* Gives the name what is spare of @room, and returns the width of all. */
int strata_grid_columns_place (StrataGridColumns *self, int room);
void strata_grid_columns_clear (StrataGridColumns *self);

/* A box that puts each child under a column, and does not even measure those out of sight. @self must outlive it. */
GtkWidget *strata_grid_columns_row_new (StrataGridColumns *self, const char *css_name);
/* Makes room for the row's numbers, as one that is cut short reads as another. Returns whether it had to. */
gboolean strata_grid_columns_widen_for (StrataGridColumns *self, GtkWidget *row);
