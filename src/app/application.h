/* The GTK application: its start-up, its actions and its first window. */
#pragma once

#include "model/view-spec.h"

/* Opens a window on @spec, or on the welcome page if that has no paths, and returns when the last window closes. */
int strata_application_run (StrataViewSpec *spec);
