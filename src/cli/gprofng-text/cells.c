/* The text of a grid's numbers. */
#include "cli/gprofng-text/grid.h"

#include "cli/gprofng-text/places.h"

#include <math.h>

#define LARGEST_RATIO 99.999

static char *
format_fixed (double value, int decimals)
{
  char format[8], text[DBL_MAX_10_EXP + 16];

  g_snprintf (format, sizeof format, "%%.%df", decimals);
  return g_strdup (g_ascii_formatd (text, sizeof text, format, value));
}

char *
text_format_decimal (double value, int decimals)
{
  return value == 0 ? g_strdup_printf ("0.%*s", decimals, "") : format_fixed (value, decimals);
}

char *
text_format_seconds (gint64 ns, int decimals)
{
  return format_fixed ((double) ns / 1e9, decimals);
}

static char *
format_amount (const TextItem *item, double value)
{
  if (text_item_is_time (item))
    return text_format_decimal (value / 1e9, 3);
  if (item->metric != NULL && item->metric->unit == STRATA_UNIT_OTHER)
    return text_format_decimal (value, 3);
  return g_strdup_printf ("%.0f", value);
}

static char *
format_ratio (double value, double base)
{
  double ratio = value == base ? 1 : value / base;

  return fabs (ratio) > LARGEST_RATIO ? g_strdup (">" G_STRINGIFY (LARGEST_RATIO)) : text_format_decimal (ratio, 3);
}

char *
text_grid_format_value (const TextColumn *column, TextRanking *ranking, guint row)
{
  if (column->item.field == TEXT_FIELD_NAME)
    return text_ranking_dup_name (ranking, row);
  if (column->item.field == TEXT_FIELD_ADDRESS)
    {
      const StrataTable *table = text_ranking_get_table (ranking, row, &row);
      TextPlace place = text_place_of_row (table, row);

      return g_strdup_printf ("%u:0x%08" G_GINT64_MODIFIER "x", place.index, place.address);
    }

  double value = text_ranking_get_value (ranking, &column->item, column->side, row);
  double base = column->form >= TEXT_COMPARE_DELTA ? text_ranking_get_value (ranking, &column->item, 0, row) : 0;
  if (isnan (value - base))
    return g_strdup ("N/A");
  if (column->form == TEXT_COMPARE_RATIO)
    return format_ratio (value, base);

  g_autofree char *amount = format_amount (&column->item, value - base);
  return column->form == TEXT_COMPARE_DELTA && value >= base ? g_strconcat ("+", amount, NULL)
                                                             : g_steal_pointer (&amount);
}

char *
text_grid_format_percent (const TextColumn *column, TextRanking *ranking, guint row)
{
  double value = text_ranking_get_value (ranking, &column->item, column->side, row);
  double total = text_ranking_get_value (ranking, &column->item, column->side, STRATA_TOTAL_ROW);

  return isnan (value) ? g_strdup ("N/A") : text_format_decimal (total != 0 ? 100 * value / total : 0, 2);
}
