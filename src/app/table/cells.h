/* The cells of one line of the table widget. */
#pragma once

#include "app/table/columns.h"
#include "model/row-list.h"

/* Makes the children of @line, a row of @columns, show the line at @position. */
void strata_cells_fill (GtkWidget *line, const StrataGridColumns *columns, StrataRowList *rows, guint position);
/* Whether @widget is a tree's arrow. */
gboolean strata_cells_is_arrow (GtkWidget *widget);
