/* A popover that goes to a view, a function, a file or a thread by its name. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

/* @state must outlive it. */
GtkWidget *strata_go_to_new (StrataViewState *state);
