/* The whole run's thread states, above every page but the timeline. Dragging across it sets the time range. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

GtkWidget *strata_state_strip_new (StrataViewState *state);
