/* The keyboard shortcuts. One table both binds them and fills the window that lists them. */
#pragma once

#include <gtk/gtk.h>

/* The shortcuts apply only where the focused widget does not use the key, so that they do not disturb typing. */
void strata_shortcuts_install (GtkWidget *window);
void strata_shortcuts_present (GtkWindow *parent);
