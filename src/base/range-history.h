/* Maps ranges of addresses to values, and keeps every earlier state of the map. A change costs the logarithm of the
 * map's size, and a copy costs nothing, so a fork can share its parent's mappings. */
#pragma once

#include "base/interner.h"

/* One state of a map. 0 is the empty one. */
typedef guint32 StrataRangeVersion;

/* Zero-initialise it. */
typedef struct
{
  GArray *nodes;
  guint64 seed;
} StrataRangeHistory;

/* Returns a version like @version, but with @value from @start up to @end. */
StrataRangeVersion strata_range_history_assign (StrataRangeHistory *self, StrataRangeVersion version, guint64 start,
                                                guint64 end, guint32 value);
/* STRATA_NONE if nothing was assigned to @address. If @end is not NULL, it gets where the next range begins. */
guint32 strata_range_history_find (const StrataRangeHistory *self, StrataRangeVersion version, guint64 address,
                                   guint64 *end);
void strata_range_history_clear (StrataRangeHistory *self);
