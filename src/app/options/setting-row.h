/* The rows of the options window, each of which edits one setting. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

/* A row of a preferences window that changes one setting, of whatever type. @state must outlive it. */
GtkWidget *strata_setting_row_new (StrataViewState *state, StrataSetting setting);
/* Expands the row and gives it the focus. */
void strata_setting_row_reveal (GtkWidget *row);
