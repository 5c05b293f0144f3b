/* Everything about the selection, or with none about all that passes the filter. It computes only while on screen. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

#define STRATA_TYPE_DETAILS_PANE (strata_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (StrataDetailsPane, strata_details_pane, STRATA, DETAILS_PANE, GtkBox)

GtkWidget *strata_details_pane_new (StrataViewState *state);
