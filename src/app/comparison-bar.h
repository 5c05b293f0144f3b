/* The line that leads a comparison: which runs, and how their elapsed time differs. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

GtkWidget *strata_comparison_bar_new (StrataViewState *state);
