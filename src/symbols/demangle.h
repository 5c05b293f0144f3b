/* Turns the symbols of C++ and Rust into readable names. */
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

/* A symbol's name as valid UTF-8. A name that is already demangled can still be shortened. */
char *strata_demangle (const char *name, StrataNameFormat format);
