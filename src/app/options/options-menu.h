/* The View Options menu, made from the table of settings. */
#pragma once

#include "app/page.h"
#include "model/view-state.h"

/* Adds an action "set-ID" for each switch and each choice. */
void strata_options_add_actions (GActionMap *map, StrataViewState *state);
/* The menu of the settings that concern @page. */
GMenuModel *strata_options_menu_new (StrataViewState *state, const StrataPageInfo *page);
/* An item for each choice of @setting. */
GMenuModel *strata_options_choice_menu_new (StrataSetting setting);
