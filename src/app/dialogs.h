/* The dialogs whose classes are deprecated in later versions of GTK and libadwaita, kept in one file. */
#pragma once

#include <gtk/gtk.h>

/* Called only if the user chose, and @owner still exists. */
typedef void (*StrataChosenFunc) (GtkWidget *owner, const char *path, gpointer data);

/* @name is the suggested name of a file to save, or NULL. */
void strata_choose_path (GtkWidget *owner, GtkFileChooserAction action, const char *title, const char *name,
                         StrataChosenFunc chosen, gpointer data);
/* Lets the user choose a file or a folder, whichever the recording is. */
void strata_choose_recording (GtkWidget *owner, const char *title, StrataChosenFunc chosen, gpointer data);
/* Both are plain text. */
void strata_show_alert (GtkWidget *owner, const char *heading, const char *body);
void strata_show_about (GtkWindow *parent);
