/* Small helpers for building widgets. */
#pragma once

#include "chart/scene/palette.h"

#include <gtk/gtk.h>

/* Shows @child and hides its siblings. Unlike a GtkStack, this hides them from screen readers too. */
void strata_widget_show_alone (gpointer child);
/* Gives a new widget its tooltip and returns it. Setting the property on a visible one would wait for the X server. */
GtkWidget *strata_widget_with_tooltip (GtkWidget *widget, const char *text);
/* Shows the label's whole text in a tooltip whenever the label is ellipsized. */
void strata_label_add_full_text_tooltip (GtkLabel *label);
/* @tooltip is also its accessible name. */
GtkWidget *strata_icon_button_new (const char *icon, const char *tooltip);
GtkMenuButton *strata_icon_menu_button_new (const char *icon, const char *tooltip);
/* The colors of the window's style. */
const StrataPalette *strata_get_window_palette (void);
/* A focus() method for an AdwBin that overrides grab_focus(). With GTK's own, Shift+Tab would call that and so never
 * leave the bin. */
gboolean strata_bin_move_focus (GtkWidget *bin, GtkDirectionType direction);
