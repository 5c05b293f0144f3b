/* The controls above a table: its metric, if it has Self and Total columns, and its columns. */
#pragma once

#include "app/table/table-view.h"

G_DECLARE_FINAL_TYPE (StrataTableTools, strata_table_tools, STRATA, TABLE_TOOLS, GtkBox)

StrataTableTools *strata_table_tools_new (void);
void strata_table_tools_set_table_view (StrataTableTools *self, StrataTableView *table_view);
void strata_table_tools_choose_columns (StrataTableTools *self);
