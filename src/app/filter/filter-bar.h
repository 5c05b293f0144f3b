/* The filter as a row of chips, with undo and redo, and how much of the run it keeps. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

#define STRATA_TYPE_FILTER_BAR (strata_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (StrataFilterBar, strata_filter_bar, STRATA, FILTER_BAR, AdwBin)

StrataFilterBar *strata_filter_bar_new (StrataViewState *state);
/* Opens the editor for a new chip, on its pickers or else on the expression. */
void strata_filter_bar_add (StrataFilterBar *self, gboolean as_expression);
