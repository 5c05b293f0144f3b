/* The titles of the table widget. A click on one sorts, and a drag of its right edge resizes its column. */
#pragma once

#include "app/table/columns.h"

/* @column is NULL for the name. */
typedef void (*StrataSortFunc) (gpointer owner, const StrataColumn *column);

/* @resized is called with the header's parent, when a drag has changed a column's width. */
GtkWidget *strata_header_new (StrataGridColumns *columns, StrataSortFunc sort, gpointer owner,
                              void (*resized) (GtkWidget *parent));
/* Call this after strata_grid_columns_choose(). */
void strata_header_update (GtkWidget *header, const StrataTableLayout *layout);
