/* Which rows of a row list are selected. It keeps rows rather than positions, so opening a branch of a tree moves the
 * selection along. What the user selects here becomes the window's selection, and a selection made elsewhere clears
 * this one. Emits "changed". */
#pragma once

#include "model/row-list.h"
#include "model/view-state.h"

#define STRATA_TYPE_ROW_SELECTION (strata_row_selection_get_type ())
G_DECLARE_FINAL_TYPE (StrataRowSelection, strata_row_selection, STRATA, ROW_SELECTION, GObject)

StrataRowSelection *strata_row_selection_new (StrataViewState *state, StrataRowList *list);
gboolean strata_row_selection_contains (StrataRowSelection *self, guint position);
/* The first selected position, or G_MAXUINT. */
guint strata_row_selection_get_first (StrataRowSelection *self);
/* These return guint, in the order of the list. */
GArray *strata_row_selection_list_positions (StrataRowSelection *self);
GArray *strata_row_selection_list_rows (StrataRowSelection *self);

/* A change takes any number of calls of the first two, and then one of the third. */
void strata_row_selection_clear (StrataRowSelection *self);
void strata_row_selection_mark (StrataRowSelection *self, guint position, gboolean selected);
void strata_row_selection_commit (StrataRowSelection *self);
/* Those three steps, for one position. */
void strata_row_selection_select (StrataRowSelection *self, guint position);
