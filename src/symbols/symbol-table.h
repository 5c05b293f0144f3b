/* The symbols of a binary's code, as its tables list them. These need the binary's lock. */
#pragma once

#include "symbols/binary-private.h"

typedef struct
{
  guint64 start;
  guint64 end; /* without a size, that of its section */
  const char *name;
  guint32 order;  /* among all entries, as they were read */
  guint32 source; /* numbers the source files, for a local symbol; otherwise 0 */
  guint8 binding;
  guint8 type; /* STT_FUNC, STT_GNU_IFUNC, or STT_NOTYPE for an assembly label */
  guint8 has_size;
} StrataTableEntry;

/* StrataTableEntry, by their starts. One symbol can be there twice, from two tables. */
const GArray *strata_binary_get_entries (StrataBinary *self);
/* The *@n_entries entries that start at @offset. */
const StrataTableEntry *strata_binary_find_entries (StrataBinary *self, guint64 offset, guint *n_entries);
