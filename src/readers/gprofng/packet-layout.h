/* Finds where a source's fields lie in one type of packet, as the log declares them, and loads them. */
#pragma once

#include "readers/gprofng/source.h"

typedef enum
{
  STRATA_COMMON_TSTAMP,
  STRATA_COMMON_THRID,
  STRATA_COMMON_CPUID,
  STRATA_COMMON_FRINFO,
  STRATA_N_COMMON
} StrataCommonField;

/* How to load a number of any type without a branch. A field that is not declared has an empty mask. */
typedef struct
{
  guint offset;
  guint shift;
  guint64 mask;
  guint64 sign;
  gboolean is_big_endian;
} StrataPacketField;

typedef struct
{
  guint min_size; /* 0 if the type cannot be read */
  guint text_offset;
  guint extent; /* the size of all declared fields, without the text */
  guint n_own;
  StrataPacketField common[STRATA_N_COMMON];
  StrataPacketField lwp;
  StrataPacketField own[STRATA_MAX_SOURCE_FIELDS];
} StrataPacketLayout;

/* Returns the name of a field that is needed but not declared, or NULL. @self starts as zeros. */
const char *strata_packet_layout_find (StrataPacketLayout *self, const StrataSource *source, const StrataLog *log,
                                       guint type);
/* Reads the field of each packet, into every @stride-th of @values. */
void strata_packet_field_load (const StrataPacketField *self, const guint8 *const *packets, guint n_packets,
                               gint64 *values, guint stride);
