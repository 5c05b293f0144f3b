/* What the table widget shares with its keys and its menu. */
#pragma once

#include "app/table/grid.h"
#include "app/table/table-view.h"

struct _StrataTableView
{
  AdwBin parent_instance;
  StrataViewState *state;
  StrataLayout *layout;
  StrataTable *table; /* the newest; the rows can still show the one before */
  char *search;
  StrataJob *job;
  StrataRowList *rows;
  StrataGrid *grid;
  GtkWidget *no_results;
  GtkWidget *menu;
  StrataArrangement *inherited; /* these two are of the profile before a reload, and last until it has rows */
  StrataSelection *inherited_selection;
  gboolean updating;
  gboolean missed_selection; /* something was selected out of its sight, or since its job started */
};

void strata_table_view_select_row (StrataTableView *self, guint row);
GArray *strata_table_view_list_selected_rows (StrataTableView *self);

void strata_table_view_install_actions (GtkWidgetClass *widget_class);
void strata_table_view_add_controllers (StrataTableView *self);
