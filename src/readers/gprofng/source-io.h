/* What gprofng's I/O events and those of strata record have in common. */
#pragma once

#include "readers/gprofng/descriptors.h"

#include <glib/gi18n-lib.h>

/* Indices into the decoder's values. */
enum
{
  IOTYPE,
  IOFD,
  IONBYTE,
  IORQST,
  IOOFD,
  N_COMMON_IO_VALUES
};

#define STRATA_IO_FIELD_NAMES "IOTYPE", "IOFD", "IONBYTE", "IORQST", "IOOFD"

#define STRATA_IO_FIELDS                                                                                               \
  (STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)                                     \
   | STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_FD)                                       \
   | STRATA_FIELD_BIT (STRATA_FIELD_SOURCE_FD) | STRATA_FIELD_BIT (STRATA_FIELD_CALL)                                  \
   | STRATA_FIELD_BIT (STRATA_FIELD_DESCRIPTOR))

/* The start of a StrataSource's initializer. */
#define STRATA_IO_SOURCE                                                                                               \
  .kind = STRATA_KIND_IO, .declaration = "iotrace", .file = "iotrace", .types = { 19 }, .text_field = "IOFNAME",       \
  .loss = N_ ("I/O bytes, counts and times may be too low, and some files may lack their names.")
