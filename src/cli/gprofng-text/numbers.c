#include "cli/gprofng-text/numbers.h"

#include "base/units.h"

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
  return format_fixed ((double) ns / STRATA_SECOND, decimals);
}
