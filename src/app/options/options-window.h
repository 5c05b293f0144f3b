/* The windows that change a view's settings, its libraries and its recordings. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

/* @topic is "options", "libraries" or "recordings" for that page, or the id of a setting to show alone. */
void strata_options_window_present (GtkWidget *owner, StrataViewState *state, const char *topic);
