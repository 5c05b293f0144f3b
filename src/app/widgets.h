/* Small helpers for building widgets. */
#pragma once

#include <gtk/gtk.h>

/* Shows @child and hides its siblings. Unlike a GtkStack, this hides them from screen readers too. */
void strata_widget_show_alone (gpointer child);
/* @tooltip is also its accessible name. */
GtkWidget *strata_icon_button_new (const char *icon, const char *tooltip);
