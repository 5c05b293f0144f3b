/* The page of the options window that hides libraries, or shows only their API. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

AdwPreferencesPage *strata_libraries_page_new (StrataViewState *state);
