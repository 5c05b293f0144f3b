/* A popover that chooses a table's columns, whether they show values or percentages, and how many rows it has. */
#pragma once

#include "app/table/table-view.h"

#define STRATA_TYPE_COLUMN_CHOOSER (strata_column_chooser_get_type ())
G_DECLARE_FINAL_TYPE (StrataColumnChooser, strata_column_chooser, STRATA, COLUMN_CHOOSER, GtkPopover)

/* It lists the columns that @table_view has at the time of this call. */
GtkWidget *strata_column_chooser_new (StrataTableView *table_view);
