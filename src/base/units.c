#include "base/units.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>
#include <langinfo.h>
#include <math.h>

/* As "%.*f" would, at a tenth of the cost: a report can have millions of cells. */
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
format_scaled (gint64 value, double step, const char *const *units)
{
  double scaled = (double) value;
  guint unit = 0;

  for (; fabs (scaled) >= step - 0.5 && units[unit + 1] != NULL; unit++)
    scaled /= step;

  int decimals = unit == 0 || fabs (scaled) >= 99.95 ? 0 : fabs (scaled) >= 9.995 ? 1 : 2;
  return format_fixed (scaled, decimals, " ", units[unit]);
}

char *
strata_format_value (StrataUnit unit, gint64 value)
{
  static const char *const times[] = { "ns", "µs", "ms", "s", NULL };
  static const char *const sizes[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL };

  switch (unit)
    {
    case STRATA_UNIT_NS:
      return value == 0 ? g_strdup ("0") : format_scaled (value, 1000, times);
    case STRATA_UNIT_BYTES:
      return value == 0 ? g_strdup ("0") : format_scaled (value, 1024, sizes);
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
  static const struct
  {
    const char *name;
    StrataUnit unit;
    double factor;
  } known[] = {
    { "sec", STRATA_UNIT_NS, 1e9 },    { "s", STRATA_UNIT_NS, 1e9 },    { "msec", STRATA_UNIT_NS, 1e6 },
    { "ms", STRATA_UNIT_NS, 1e6 },     { "usec", STRATA_UNIT_NS, 1e3 }, { "us", STRATA_UNIT_NS, 1e3 },
    { "nsec", STRATA_UNIT_NS, 1 },     { "ns", STRATA_UNIT_NS, 1 },     { "B", STRATA_UNIT_BYTES, 1 },
    { "bytes", STRATA_UNIT_BYTES, 1 },
  };

  for (guint i = 0; *unit == STRATA_UNIT_OTHER && i < G_N_ELEMENTS (known); i++)
    if (g_strcmp0 (unit_name, known[i].name) == 0)
      {
        *unit = known[i].unit;
        return known[i].factor;
      }
  return 1;
}

char *
strata_format_amount (StrataUnit unit, const char *unit_name, double value)
{
  const double most_whole = 9e18;
  double ours = value * strata_unit_adopt (&unit, unit_name);

  if ((unit == STRATA_UNIT_NS || unit == STRATA_UNIT_BYTES) && fabs (ours) < most_whole)
    return strata_format_value (unit, llround (ours));

  gboolean is_whole = value == round (value) && fabs (value) < most_whole && unit != STRATA_UNIT_RATIO;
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

  for (gint64 step = 1000000000; step > MAX (resolution, 1); step /= 10)
    decimals++;
  return g_strdup_printf ("%.*f s", decimals, (double) time / 1e9);
}

gboolean
strata_parse_time (const char *text, gint64 *ns, GError **error)
{
  static const struct
  {
    const char *name;
    double ns;
  } units[] = { { "", 1e9 },   { "s", 1e9 }, { "sec", 1e9 },  { "ms", 1e6 },  { "us", 1e3 },
                { "µs", 1e3 }, { "ns", 1 },  { "min", 60e9 }, { "h", 3600e9 } };
  char *end;
  double number = g_ascii_strtod (text, &end);
  g_autofree char *unit = g_strstrip (g_strdup (end));

  for (guint i = 0; i < G_N_ELEMENTS (units) && end != text; i++)
    if (g_ascii_strcasecmp (unit, units[i].name) == 0 && number >= 0 && number * units[i].ns < 1e18)
      {
        *ns = llround (number * units[i].ns);
        return TRUE;
      }
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("“%s” is not a time. Write a number and a unit, such as 1.5s, 200ms, 30us or 2min."), text);
  return FALSE;
}
