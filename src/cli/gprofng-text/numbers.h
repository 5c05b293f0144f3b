/* Numbers as gprofng prints them. Unlike those of base/units.h, they have a fixed unit and a fixed count of decimals,
 * and do not follow the locale. */
#pragma once

#include <glib.h>

/* Zero is "0." and blanks, so that it stands out from a value that is merely small. */
char *text_format_decimal (double value, int decimals);
/* Prints all the decimals, even for zero. */
char *text_format_seconds (gint64 ns, int decimals);
