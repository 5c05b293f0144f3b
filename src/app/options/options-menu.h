/* The View Options menu, made from the table of settings. */
#pragma once

#include "model/view-state.h"

/* Adds an action "set-ID" for each switch and each choice. */
void strata_options_add_actions (GActionMap *map, StrataViewState *state);
/* The menu offers @settings, which has a bit for each, and the settings that concern every view. */
GMenuModel *strata_options_menu_new (StrataViewState *state, guint32 settings);
