/* The windows that change a view's settings, its libraries and its recordings. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

/* @topic is "options", "libraries", "recordings", or the id of a setting, which then has the window to itself. */
void strata_options_window_present (GtkWidget *owner, StrataViewState *state, const char *topic);

AdwPreferencesPage *strata_libraries_page_new (StrataViewState *state);
/* Its buttons close their window, and activate actions of @owner's. */
AdwPreferencesPage *strata_recordings_page_new (GtkWidget *owner, StrataViewState *state);
