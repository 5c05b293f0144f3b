#include "output/cell-numbers.h"

#include <math.h>

const char *
strata_cell_print_number (const StrataTable *table, const StrataColumn *column, guint row, StrataNumberText buffer)
{
  gint64 value = strata_table_get_value (table, column, row);
  double real = strata_table_get_real (table, column, row);

  if (!isfinite (real))
    return NULL;
  if (real == 0 && column->unit != STRATA_UNIT_ADDRESS)
    return "0";
  if (column->unit == STRATA_UNIT_ADDRESS)
    g_snprintf (buffer, sizeof (StrataNumberText), "0x%" G_GINT64_MODIFIER "x", value);
  else if (column->values != NULL || (column->unit == STRATA_UNIT_NS && value != STRATA_NOT_RECORDED))
    g_snprintf (buffer, sizeof (StrataNumberText), "%" G_GINT64_FORMAT, value);
  else
    g_ascii_formatd (buffer, sizeof (StrataNumberText), "%.15g", real);
  return buffer;
}

const char *
strata_cell_print_percent (const StrataTable *table, const StrataColumn *column, guint row, StrataNumberText buffer)
{
  double share = strata_table_get_share (table, column, row);

  return isfinite (share) ? g_ascii_formatd (buffer, sizeof (StrataNumberText), "%.6g", 100 * share) : NULL;
}
