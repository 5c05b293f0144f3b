/* The list of the pages that have data, in their sections. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

GtkListBox *strata_sidebar_new (StrataViewState *state);
/* Goes to the page @step rows further down. */
void strata_sidebar_step (GtkListBox *sidebar, int step);
