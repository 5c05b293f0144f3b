/* Numbers with units, as people read and type them. Every function that returns a string gives a new one. */
#pragma once

#include <glib.h>

#define STRATA_SECOND G_GINT64_CONSTANT (1000000000)
#define STRATA_KIB G_GINT64_CONSTANT (1024)
#define STRATA_MIB (1024 * STRATA_KIB)
#define STRATA_GIB (1024 * STRATA_MIB)
#define STRATA_TIB (1024 * STRATA_GIB)

typedef enum
{
  STRATA_UNIT_COUNT,
  STRATA_UNIT_NS, /* a length of time */
  STRATA_UNIT_BYTES,
  STRATA_UNIT_TIME,    /* a moment: ns from the start of the run */
  STRATA_UNIT_NUMBER,  /* a number that names something, such as a thread id: never grouped or summed */
  STRATA_UNIT_ADDRESS, /* shown in hexadecimal */
  STRATA_UNIT_RATIO,
  STRATA_UNIT_PERCENT,
  STRATA_UNIT_OTHER, /* the recording's own unit: see unit_name */
  STRATA_UNIT_TEXT,
} StrataUnit;

/* A unit of time or size, such as a millisecond or a kibibyte. */
typedef struct
{
  const char *symbol;
  gint64 size;                /* in ns or bytes */
  const char *compact_symbol; /* for strata_format_compact(); NULL if that uses the symbol */
} StrataMultiple;

/* Chooses the multiple to show @amount in: the largest that is at most @amount, or else the smallest. @unit is
 * STRATA_UNIT_NS or STRATA_UNIT_BYTES. */
StrataMultiple strata_unit_choose_multiple (StrataUnit unit, double amount);
/* How many ns or bytes a symbol that users type stands for, in any letter case. 0 if it is no multiple of @unit. */
gint64 strata_unit_parse_multiple (StrataUnit unit, const char *symbol);

/* For people: about three significant digits and a unit, such as "1.25 ms" or "4.00 KiB". Counts are exact. */
char *strata_format_value (StrataUnit unit, gint64 value);
/* A time or a size in ASCII, rounded down to a whole multiple: "10us", "4KB" for 4096 bytes, and "64" for 64 bytes. */
char *strata_format_compact (StrataUnit unit, gint64 value);
/* If *@unit is STRATA_UNIT_OTHER and @unit_name names a time or a size, such as "sec", changes *@unit to ns or bytes
 * and returns the factor that converts values. Otherwise returns 1. */
double strata_unit_adopt (StrataUnit *unit, const char *unit_name);
/* Like strata_format_value(), for a value that need not be whole. @unit_name is for STRATA_UNIT_OTHER. */
char *strata_format_amount (StrataUnit unit, const char *unit_name, double value);
/* "66%", "0.4%" or "<0.1%". */
char *strata_format_share (double fraction);
/* A moment in seconds, with just enough decimals to distinguish it from one that is @resolution ns away. */
char *strata_format_time (gint64 time, gint64 resolution);
/* Parses "1.5s", "200 ms", "3us", "10ns", "2min" or "1h", in either case; a bare number is seconds. */
gboolean strata_parse_time (const char *text, gint64 *ns, GError **error);
