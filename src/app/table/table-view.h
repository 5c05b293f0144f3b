/* Shows any StrataTable, flat or as a tree: sorted and searched by the engine, with a Total row, share bars and a
 * context menu. A click selects the row in the view state, and the selection is found again in each new table.
 *
 * Signal: gboolean row-activated (guint row), on a double click or Enter. Unless a handler returns TRUE, it goes to
 * the row's source, or else filters to the row. */
#pragma once

#include "model/arrangement.h"
#include "model/view-state.h"
#include "output/table-writer.h"

#include <adwaita.h>

#define STRATA_TYPE_TABLE_VIEW (strata_table_view_get_type ())
G_DECLARE_FINAL_TYPE (StrataTableView, strata_table_view, STRATA, TABLE_VIEW, AdwBin)

/* @layout_id names its choice of columns and its sort order, in saved views too: usually the id of a view. */
StrataTableView *strata_table_view_new (StrataViewState *state, const char *layout_id);
void strata_table_view_set_table (StrataTableView *self, StrataTable *table);
/* @text may be NULL. */
void strata_table_view_set_search (StrataTableView *self, const char *text);

/* What it shows now; NULL until the first table is in order. */
StrataArrangement *strata_table_view_get_arrangement (StrataTableView *self);
/* After changing the layout, call strata_table_view_rearrange(). */
StrataLayout *strata_table_view_get_layout (StrataTableView *self);
void strata_table_view_rearrange (StrataTableView *self);
/* The columns on screen, as StrataShownColumn. */
GArray *strata_table_view_list_columns (StrataTableView *self);
/* For a new view: opens and selects the rows that @old had, which showed an earlier load of the recording. */
void strata_table_view_take_over (StrataTableView *self, StrataTableView *old);
