/* All that a window shows of an open recording: the sidebar, the filters, the pages and the details. */
#pragma once

#include "model/view-state.h"

#include <adwaita.h>

#define STRATA_TYPE_WORKSPACE (strata_workspace_get_type ())
G_DECLARE_FINAL_TYPE (StrataWorkspace, strata_workspace, STRATA, WORKSPACE, AdwBin)

StrataWorkspace *strata_workspace_new (StrataViewState *state);
/* Copies the search and the selection of @old, which showed an earlier load, into this new workspace. */
void strata_workspace_restore_from (StrataWorkspace *self, StrataWorkspace *old);
StrataViewState *strata_workspace_get_state (StrataWorkspace *self);
/* The window adds these under the prefix "view". */
GActionGroup *strata_workspace_get_actions (StrataWorkspace *self);
/* Rearranges or hides the panes to suit the window's @width. */
void strata_workspace_fit (StrataWorkspace *self, int width);
/* What the current page can export. */
GMenuModel *strata_workspace_create_export_menu (StrataWorkspace *self);
