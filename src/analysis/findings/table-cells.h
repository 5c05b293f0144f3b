/* How the rules read the tables of other views: by the name of a column that may be missing. */
#pragma once

#include "analysis/table/table.h"

/* A cell's value; 0 if it is negative, or if it or its column is missing. */
gint64 strata_table_get_number (const StrataTable *table, const char *column, guint row);
/* The row with the greatest value in a column. @table must have rows. */
guint strata_table_find_greatest (const StrataTable *table, const char *column);
