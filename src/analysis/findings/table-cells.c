#include "analysis/findings/table-cells.h"

gint64
strata_table_get_number (const StrataTable *table, const char *column, guint row)
{
  const StrataColumn *found = strata_table_find_column (table, column);

  return found != NULL ? MAX (strata_table_get_value (table, found, row), 0) : 0;
}

guint
strata_table_find_greatest (const StrataTable *table, const char *column)
{
  const StrataColumn *found = strata_table_find_column (table, column);
  guint greatest = 0;

  g_assert (table->n_rows > 0);
  for (guint row = 1; found != NULL && row < table->n_rows; row++)
    if (strata_table_get_value (table, found, row) > strata_table_get_value (table, found, greatest))
      greatest = row;
  return greatest;
}
