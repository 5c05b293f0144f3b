/* Several selected positions of a list. Unlike GtkMultiSelection it never makes the items, so a million cost nothing.
 */
#pragma once

#include <gtk/gtk.h>

#define STRATA_TYPE_LINE_SELECTION (strata_line_selection_get_type ())
G_DECLARE_FINAL_TYPE (StrataLineSelection, strata_line_selection, STRATA, LINE_SELECTION, GObject)

GtkSelectionModel *strata_line_selection_new (GListModel *lines);
