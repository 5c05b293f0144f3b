/* Shows any StrataTable, flat or as a tree: sorted and searched by the engine, with a Total row, share bars and a
 * context menu. A click selects the row in the view state, and the selection is found again in each new table.
 *
 * Signal: gboolean row-activated (guint row), on a double click or Enter. Unless a handler returns TRUE, it goes to
 * the row's source, or else filters to the row.
 * Signal: table-shown, once the rows of a table are on screen. */
#pragma once

#include "model/sorted-table.h"
#include "model/view-state.h"
#include "output/report.h"

#include <adwaita.h>

#define STRATA_TYPE_TABLE_VIEW (strata_table_view_get_type ())
G_DECLARE_FINAL_TYPE (StrataTableView, strata_table_view, STRATA, TABLE_VIEW, AdwBin)

/* @layout_id is the key under which its columns and sort order are kept, in saved views too. It is usually the id of a
 * view. @title is its accessible name. */
StrataTableView *strata_table_view_new (StrataViewState *state, const char *layout_id, const char *title);
void strata_table_view_set_table (StrataTableView *self, StrataTable *table);
/* @text may be NULL. */
void strata_table_view_set_search (StrataTableView *self, const char *text);

/* The table on screen, or NULL until the first one has been sorted. */
StrataSortedTable *strata_table_view_get_sorted_table (StrataTableView *self);
/* After changing the layout, call strata_table_view_refresh(). */
StrataTableLayout *strata_table_view_get_layout (StrataTableView *self);
void strata_table_view_refresh (StrataTableView *self);
/* Shows Self and Total of @metric, sorted by it. */
void strata_table_view_set_metric (StrataTableView *self, const char *metric);
/* Whether the column with this id is on screen. */
gboolean strata_table_view_shows_column (StrataTableView *self, const char *id);
/* The columns to export, as StrataShownColumn: those on screen, and those that would be if there were room. */
GArray *strata_table_view_list_columns (StrataTableView *self);
/* Makes this new view expand and select the same rows as @old, which showed an earlier load of the recording. */
void strata_table_view_restore_from (StrataTableView *self, StrataTableView *old);
