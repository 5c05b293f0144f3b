/* Rows for boxed lists. Titles are plain text. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

/* @type is AdwActionRow's or a subclass's. @subtitle may be NULL. */
gpointer strata_plain_row_new (GType type, const char *title, const char *subtitle);
/* A file's name above its folder. */
AdwActionRow *strata_path_row_new (const char *path);
/* Adds a switch that the whole row toggles, and returns the switch. */
GtkWidget *strata_row_add_switch (AdwActionRow *row, gboolean active);
GtkWidget *strata_row_add_remove_button (AdwActionRow *row);

/* FALSE if it would change nothing in this recording. */
gboolean strata_setting_applies (StrataViewState *state, StrataSetting setting);
/* Adds @value to a list setting, or takes it out. */
void strata_setting_include (StrataViewState *state, StrataSetting setting, const char *value, gboolean included);
