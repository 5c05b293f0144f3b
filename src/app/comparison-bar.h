/* The bar above a comparison. It names the baselines, and says how the elapsed times differ. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

GtkWidget *strata_comparison_bar_new (StrataViewState *state);
