/* The rows of the view “summary” as a list. Activating one filters to its evidence and goes there. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

GtkWidget *strata_finding_list_new (StrataViewState *state, StrataTable *findings);
