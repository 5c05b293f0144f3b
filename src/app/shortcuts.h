/* The keys: one table binds them and lists them. */
#pragma once

#include <gtk/gtk.h>

/* They apply only where the focused widget has no use for the key, so that typing stays typing. */
void strata_shortcuts_install (GtkWidget *window);
void strata_shortcuts_present (GtkWindow *parent);
