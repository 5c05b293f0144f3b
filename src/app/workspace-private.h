/* What the workspace shares with its actions. */
#pragma once

#include "app/filter/filter-bar.h"
#include "app/page.h"
#include "app/workspace.h"

struct _StrataWorkspace
{
  AdwBin parent_instance;
  StrataViewState *state;
  GSimpleActionGroup *actions;
  const StrataPageInfo *info; /* of the current page */
  StrataPage *page;
  guint busy_source;
  gboolean is_narrow;
  gboolean wants_details;

  AdwFlap *flap;
  GtkViewport *sidebar_slot;
  GtkListBox *sidebar;
  GtkBox *toolbar;
  StrataFilterBar *filter_bar;
  GtkMenuButton *columns_button;
  GtkMenuButton *options_button;
  GtkBox *top;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  GtkPaned *paned;
  GtkBox *pages;
  GtkWidget *details;
  GtkWidget *busy;
};

void strata_workspace_add_actions (StrataWorkspace *self);
void strata_workspace_update_details (StrataWorkspace *self);
