/* The pane with the details of the selection, or of everything that passes the filter if nothing is selected. It
 * computes only while it is on screen. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

#define STRATA_TYPE_DETAILS_PANE (strata_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (StrataDetailsPane, strata_details_pane, STRATA, DETAILS_PANE, GtkBox)

GtkWidget *strata_details_pane_new (StrataViewState *state);
