/* The rows of the view “summary” as a list. Activating one filters to its evidence and goes there. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

GtkWidget *strata_finding_list_new (StrataViewState *state, StrataTable *findings);
/* A row of a boxed list with plain text, which may be the user's. @subtitle and @value may be NULL. */
GtkWidget *strata_summary_row_new (const char *title, const char *subtitle, const char *value);
GtkListBox *strata_summary_list_new (void);
