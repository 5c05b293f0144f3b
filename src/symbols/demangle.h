#pragma once

#include <glib.h>

/* In the order of the setting's choices. */
typedef enum
{
  STRATA_NAMES_LONG,
  STRATA_NAMES_SHORT, /* without parameters */
  STRATA_NAMES_MANGLED,
  STRATA_N_NAME_FORMATS
} StrataNameFormat;

/* A symbol's name as valid UTF-8. One that a reader has already spelt out can still be shortened. */
char *strata_demangle (const char *name, StrataNameFormat format);
