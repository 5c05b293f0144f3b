/* The list of the subjects that have data. Each leads to the view of it that was shown last. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

GtkListBox *strata_sidebar_new (StrataViewState *state);
