/* Shows a row list under its header, with widgets for just the lines in sight. GtkColumnView keeps 200 lines, which
 * stall the window for a quarter of a second whenever they change.
 * Emits "selection-changed", and "activate" with a position. */
#pragma once

#include "app/table/header.h"
#include "model/row-list.h"

#define STRATA_TYPE_GRID (strata_grid_get_type ())
G_DECLARE_FINAL_TYPE (StrataGrid, strata_grid, STRATA, GRID, GtkWidget)

StrataGrid *strata_grid_new (StrataRowList *rows, StrataSortFunc sort, gpointer owner);
/* Puts @sorted_table in the row list, and goes to its top. */
void strata_grid_show (StrataGrid *self, StrataSortedTable *sorted_table, const StrataTableLayout *layout);

/* The selected positions. */
const GtkBitset *strata_grid_get_selection (StrataGrid *self);
void strata_grid_unselect_all (StrataGrid *self);
/* Selects just this position, and scrolls there. */
void strata_grid_go_to (StrataGrid *self, guint position);
/* The line at a point of the widget, or G_MAXUINT. */
guint strata_grid_get_position_at (StrataGrid *self, double x, double y);
