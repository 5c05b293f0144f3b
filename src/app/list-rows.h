/* Rows for boxed lists. Titles are plain text. */
#pragma once

#include <adwaita.h>

/* @type is AdwActionRow's or a subclass's. @subtitle may be NULL. */
gpointer strata_plain_row_new (GType type, const char *title, const char *subtitle);
/* A row with a file's name as its title, and the folder as its subtitle. */
AdwActionRow *strata_path_row_new (const char *path);
/* Adds a switch that the whole row toggles, and returns the switch. */
GtkWidget *strata_row_add_switch (AdwActionRow *row, gboolean active);
GtkWidget *strata_row_add_remove_button (AdwActionRow *row);
