/* What the grid's layout shares with its pointer and keys. */
#pragma once

#include "app/table/grid.h"

struct _StrataGrid
{
  GtkWidget parent_instance;
  StrataRowList *rows;
  StrataGridColumns columns;
  GtkWidget *header;
  GtkWidget *body;               /* its children show the lines from first on */
  GtkAdjustment *adjustments[2]; /* by orientation */
  guint first;
  guint n_shown;
  gboolean is_stale; /* the lines show what the list no longer holds */
  int line_height;
  int body_height; /* that the lines were chosen for */

  GtkBitset *selected;
  guint cursor; /* G_MAXUINT until a line has been chosen */
  guint anchor; /* where a range starts */
  gboolean seeks_cursor;
  guint update_source;
};

void strata_grid_set_up_input (StrataGrid *self);
void strata_grid_install_keys (GtkWidgetClass *widget_class);
/* Makes the lines agree with the list, the scroll position and the selection. Not during a layout. */
void strata_grid_update (StrataGrid *self);
/* Gives the lines their states, and the focus to the cursor's. */
void strata_grid_mark_lines (StrataGrid *self);
