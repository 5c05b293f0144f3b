/* The domain and the codes of Strata's own errors. */
#pragma once

#include <gio/gio.h>

#define STRATA_ERROR (strata_error_quark ())

typedef enum
{
  STRATA_ERROR_FORMAT,  /* not a recording, or damaged beyond use */
  STRATA_ERROR_VERSION, /* a recording of a version that Strata cannot read */
  STRATA_ERROR_LIMIT,   /* input past a stated limit */
  STRATA_ERROR_USAGE,   /* a bad option, filter, metric or name: the user can correct it */
  STRATA_ERROR_OUTPUT,  /* a result could not be written */
} StrataError;

GQuark strata_error_quark (void);
