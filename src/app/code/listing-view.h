/* Shows a listing with its gutter. The line of the cursor is its current row.
 *
 * Signals, without arguments:
 *   row-changed     the user moved to another row
 *   row-activated   a double click or Enter */
#pragma once

#include "app/code/annotations.h"

#include <adwaita.h>

#define STRATA_TYPE_LISTING_VIEW (strata_listing_view_get_type ())
G_DECLARE_FINAL_TYPE (StrataListingView, strata_listing_view, STRATA, LISTING_VIEW, GtkBox)

/* Initializes GtkSourceView while the main loop is idle, so that the first listing does not wait for it. */
void strata_listing_view_preload (void);
/* Takes @annotations. Goes to the listing's focus if the text is new, or with @refocus. */
void strata_listing_view_set_annotations (StrataListingView *self, StrataAnnotations *annotations, gboolean refocus);
/* NULL at first. */
const StrataAnnotations *strata_listing_view_get_annotations (StrataListingView *self);
guint strata_listing_view_get_row (StrataListingView *self);
/* Moves the cursor to @row, and emits "row-changed" as if the user had done so. */
void strata_listing_view_go_to (StrataListingView *self, guint row);
/* Marks every match of @text, and goes to the nearest. */
void strata_listing_view_search (StrataListingView *self, const char *text);
