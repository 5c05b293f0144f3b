/* The page of the options window that adds and removes recordings and baselines, and disables processes. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

/* Its buttons close the options window, and then activate an action of @owner. */
AdwPreferencesPage *strata_recordings_page_new (GtkWidget *owner, StrataViewState *state);
