/* The preferences that are kept from one run to the next, and the window that edits them. */
#pragma once

#include "model/view-spec.h"

#include <gtk/gtk.h>

gboolean strata_preferences_load (GError **error);
GSettings *strata_preferences_get (void);
void strata_preferences_follow_style (void);
/* Turns on in @spec what the user wants for every recording. */
void strata_preferences_apply (StrataViewSpec *spec);
void strata_preferences_add_recent (const char *path);
void strata_preferences_present (GtkWindow *parent);
