/* A popover that goes to a view, a function, a file or a thread by its name. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

/* It then gives the focus to @pages. That and @state must last as long as it can be shown. */
GtkWidget *strata_go_to_new (StrataViewState *state, GtkWidget *pages);
