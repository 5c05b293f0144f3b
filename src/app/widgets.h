/* Small helpers for building widgets. */
#pragma once

#include <gtk/gtk.h>

/* Shows @child and hides its siblings. Unlike a GtkStack, this hides them from screen readers too. */
void strata_widget_show_alone (gpointer child);
/* Gives a new widget its tooltip and returns it. Setting the property on a visible one would wait for the X server. */
GtkWidget *strata_widget_with_tooltip (GtkWidget *widget, const char *text);
/* Shows the whole of its text in a tooltip while that is cut short. */
void strata_label_reveal_on_hover (GtkLabel *label);
/* @tooltip is also its accessible name. */
GtkWidget *strata_icon_button_new (const char *icon, const char *tooltip);
