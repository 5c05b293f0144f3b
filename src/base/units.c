#include "base/units.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>
#include <langinfo.h>
#include <math.h>

typedef enum
{
  SHOWN = 1 << 0,    /* Strata writes values in it; these rise within each unit */
  TYPED = 1 << 1,    /* users may write it in filters, ranges and budgets */
  RECORDED = 1 << 2, /* a database may name it as the unit of a metric */
} Uses;

/* clang-format off */
static const struct
{
  StrataUnit unit;
  StrataMultiple multiple;
  Uses uses;
} multiples[] = {
  { STRATA_UNIT_NS, { "ns", 1 }, SHOWN | TYPED | RECORDED },
  { STRATA_UNIT_NS, { "nsec", 1 }, RECORDED },
  { STRATA_UNIT_NS, { "µs", 1000, "us" }, SHOWN | TYPED },
  { STRATA_UNIT_NS, { "us", 1000 }, TYPED | RECORDED },
  { STRATA_UNIT_NS, { "usec", 1000 }, RECORDED },
  { STRATA_UNIT_NS, { "ms", 1000000 }, SHOWN | TYPED | RECORDED },
  { STRATA_UNIT_NS, { "msec", 1000000 }, RECORDED },
  { STRATA_UNIT_NS, { "s", STRATA_SECOND }, SHOWN | TYPED | RECORDED },
  { STRATA_UNIT_NS, { "sec", STRATA_SECOND }, TYPED | RECORDED },
  { STRATA_UNIT_NS, { "min", 60 * STRATA_SECOND }, TYPED },
  { STRATA_UNIT_NS, { "h", 3600 * STRATA_SECOND }, TYPED },
  { STRATA_UNIT_BYTES, { "B", 1, "" }, SHOWN | TYPED | RECORDED },
  { STRATA_UNIT_BYTES, { "bytes", 1 }, RECORDED },
  { STRATA_UNIT_BYTES, { "KiB", STRATA_KIB, "KB" }, SHOWN | TYPED },
  { STRATA_UNIT_BYTES, { "MiB", STRATA_MIB, "MB" }, SHOWN | TYPED },
  { STRATA_UNIT_BYTES, { "GiB", STRATA_GIB, "GB" }, SHOWN | TYPED },
  { STRATA_UNIT_BYTES, { "TiB", STRATA_TIB, "TB" }, SHOWN | TYPED },
  { STRATA_UNIT_BYTES, { "PiB", STRATA_KIB * STRATA_TIB, "PB" }, SHOWN },
  { STRATA_UNIT_BYTES, { "EiB", STRATA_MIB * STRATA_TIB, "EB" }, SHOWN },
  { STRATA_UNIT_BYTES, { "kB", 1000 }, TYPED },
  { STRATA_UNIT_BYTES, { "MB", 1000000 }, TYPED },
  { STRATA_UNIT_BYTES, { "GB", 1000000000 }, TYPED },
  { STRATA_UNIT_BYTES, { "TB", G_GINT64_CONSTANT (1000000000000) }, TYPED },
};
/* clang-format on */

/* @slack allows for rounding. It is how far @amount may fall short of a multiple, counted in the next smaller one. */
static StrataMultiple
choose_multiple (StrataUnit unit, double amount, double slack)
{
  StrataMultiple chosen = { NULL };

  for (guint i = 0; i < G_N_ELEMENTS (multiples); i++)
    {
      if (multiples[i].unit != unit || !(multiples[i].uses & SHOWN))
        continue;
      g_assert (multiples[i].multiple.size > chosen.size);
      if (chosen.symbol != NULL && !(amount >= (double) multiples[i].multiple.size - slack * (double) chosen.size))
        break;
      chosen = multiples[i].multiple;
    }
  g_assert (chosen.symbol != NULL);
  return chosen;
}

StrataMultiple
strata_unit_choose_multiple (StrataUnit unit, double amount)
{
  return choose_multiple (unit, amount, 0);
}

gint64
strata_unit_parse_multiple (StrataUnit unit, const char *symbol)
{
  for (guint i = 0; i < G_N_ELEMENTS (multiples); i++)
    if (multiples[i].unit == unit && (multiples[i].uses & TYPED)
        && g_ascii_strcasecmp (multiples[i].multiple.symbol, symbol) == 0)
      return multiples[i].multiple.size;
  return 0;
}

/* Formats like "%.*f" in a tenth of the time, since a report can have millions of cells. */
static char *
format_fixed (double value, int decimals, const char *gap, const char *unit)
{
  static const double scales[] = { 1, 10, 100 };
  double rounded = rint (fabs (value) * scales[decimals]);
  char digits[24], *first = digits + sizeof digits - 1;

  if (!(rounded < 1e18))
    return g_strdup_printf ("%.0f%s%s", value, gap, unit);

  char fraction[3] = "";
  guint64 number = (guint64) rounded;
  for (int i = decimals; i-- > 0; number /= 10)
    fraction[i] = (char) ('0' + number % 10);
  for (*first = '\0'; number > 0 || *first == '\0'; number /= 10)
    *--first = (char) ('0' + number % 10);
  if (value < 0)
    *--first = '-';
  return g_strconcat (first, decimals > 0 ? nl_langinfo (RADIXCHAR) : "", fraction, gap, unit, NULL);
}

static char *
format_scaled (StrataUnit unit, gint64 value)
{
  /* What would round to 1000 ms is shown as 1.00 s. */
  StrataMultiple multiple = choose_multiple (unit, fabs ((double) value), 0.5);
  double scaled = (double) value;

  /* Divide step by step, since a single division can round the last digit the other way. */
  for (gint64 step = unit == STRATA_UNIT_BYTES ? 1024 : 1000, rest = multiple.size; rest > 1; rest /= step)
    scaled /= (double) step;

  int decimals = multiple.size == 1 || fabs (scaled) >= 99.95 ? 0 : fabs (scaled) >= 9.995 ? 1 : 2;
  return format_fixed (scaled, decimals, " ", multiple.symbol);
}

char *
strata_format_value (StrataUnit unit, gint64 value)
{
  switch (unit)
    {
    case STRATA_UNIT_NS:
    case STRATA_UNIT_BYTES:
      return value == 0 ? g_strdup ("0") : format_scaled (unit, value);
    case STRATA_UNIT_TIME:
      return strata_format_time (value, 1000);
    case STRATA_UNIT_ADDRESS:
      return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", (guint64) value);
    case STRATA_UNIT_NUMBER:
      return g_strdup_printf ("%" G_GINT64_FORMAT, value);
    default:
      return value > -1000 && value < 1000 ? format_fixed ((double) value, 0, "", "")
                                           : g_strdup_printf ("%'" G_GINT64_FORMAT, value);
    }
}

char *
strata_format_compact (StrataUnit unit, gint64 value)
{
  StrataMultiple multiple = strata_unit_choose_multiple (unit, (double) value);

  return g_strdup_printf ("%" G_GINT64_FORMAT "%s", value / multiple.size,
                          multiple.compact_symbol != NULL ? multiple.compact_symbol : multiple.symbol);
}

static char *
format_real (double value)
{
  double size = fabs (value);

  if (size >= 1000 && size < 1e12)
    return g_strdup_printf ("%'.0f", value);
  if (size >= 1 && size < 1000)
    return g_strdup_printf ("%.*f", size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, value);
  return value == 0 ? g_strdup ("0") : g_strdup_printf ("%#.3g", value);
}

double
strata_unit_adopt (StrataUnit *unit, const char *unit_name)
{
  for (guint i = 0; *unit == STRATA_UNIT_OTHER && i < G_N_ELEMENTS (multiples); i++)
    if ((multiples[i].uses & RECORDED) && g_strcmp0 (unit_name, multiples[i].multiple.symbol) == 0)
      {
        *unit = multiples[i].unit;
        return (double) multiples[i].multiple.size;
      }
  return 1;
}

char *
strata_format_amount (StrataUnit unit, const char *unit_name, double value)
{
  const double largest_integer = 9e18;
  double converted = value * strata_unit_adopt (&unit, unit_name);

  if ((unit == STRATA_UNIT_NS || unit == STRATA_UNIT_BYTES) && fabs (converted) < largest_integer)
    return strata_format_value (unit, llround (converted));

  gboolean is_whole = value == round (value) && fabs (value) < largest_integer && unit != STRATA_UNIT_RATIO;
  g_autofree char *number = is_whole ? strata_format_value (STRATA_UNIT_COUNT, (gint64) value) : format_real (value);
  return g_strjoin (" ", number, value != 0 ? unit_name : NULL, NULL);
}

char *
strata_format_share (double fraction)
{
  double percent = fraction * 100;

  if (percent > 0 && percent < 0.05)
    return g_strconcat ("<0", nl_langinfo (RADIXCHAR), "1%", NULL);
  return format_fixed (percent, percent != 0 && fabs (percent) < 9.95 ? 1 : 0, "", "%");
}

char *
strata_format_time (gint64 time, gint64 resolution)
{
  int decimals = 0;

  for (gint64 step = STRATA_SECOND; step > MAX (resolution, 1); step /= 10)
    decimals++;
  return g_strdup_printf ("%.*f s", decimals, (double) time / STRATA_SECOND);
}

gboolean
strata_parse_time (const char *text, gint64 *ns, GError **error)
{
  char *end;
  double number = g_ascii_strtod (text, &end);
  g_autofree char *symbol = g_strstrip (g_strdup (end));
  double size = (double) (*symbol == '\0' ? STRATA_SECOND : strata_unit_parse_multiple (STRATA_UNIT_NS, symbol));

  if (end != text && size > 0 && number >= 0 && number * size < 1e18)
    {
      *ns = llround (number * size);
      return TRUE;
    }
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("“%s” is not a time. Write a number and a unit, such as 1.5s, 200ms, 30us or 2min."), text);
  return FALSE;
}
