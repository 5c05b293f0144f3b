/* The dialogs whose toolkit classes later versions replace, kept in one place. */
#pragma once

#include <gtk/gtk.h>

/* Called only if the user chose, and @owner still exists. */
typedef void (*StrataChosenFunc) (GtkWidget *owner, const char *path, gpointer data);

/* @name is what a file to save is called at first, or NULL. */
void strata_choose_path (GtkWidget *owner, GtkFileChooserAction action, const char *title, const char *name,
                         StrataChosenFunc chosen, gpointer data);
/* Both are plain text. */
void strata_show_alert (GtkWidget *owner, const char *heading, const char *body);
void strata_show_about (GtkWindow *parent);
