/* The histogram in the details pane. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

/* A small chart with a bar for each row of @table, which is a detail of the selection. A click on a bar narrows the
 * selection to it. */
GtkWidget *strata_histogram_new (StrataViewState *state, StrataTable *table);
