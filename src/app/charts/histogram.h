#pragma once

#include "analysis/table.h"

#include <gtk/gtk.h>

/* A small chart with a bar for each row of @table, for the details pane. */
GtkWidget *strata_histogram_new (StrataTable *table);
