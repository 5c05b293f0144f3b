/* All that a window shows of an open recording: the sidebar, the filters, the pages and the details. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

#define STRATA_TYPE_WORKSPACE (strata_workspace_get_type ())
G_DECLARE_FINAL_TYPE (StrataWorkspace, strata_workspace, STRATA, WORKSPACE, AdwBin)

StrataWorkspace *strata_workspace_new (StrataViewState *state);
/* For a new workspace: carries on with the search and the selection of @old, which showed an earlier load. */
void strata_workspace_take_over (StrataWorkspace *self, StrataWorkspace *old);
StrataViewState *strata_workspace_get_state (StrataWorkspace *self);
/* For the window to offer under the prefix "view". */
GActionGroup *strata_workspace_get_actions (StrataWorkspace *self);
/* Folds the panes away as the window gets narrow. */
void strata_workspace_fit (StrataWorkspace *self, int width);
/* What the current page can export. */
GMenuModel *strata_workspace_create_export_menu (StrataWorkspace *self);
