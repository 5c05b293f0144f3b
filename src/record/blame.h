/* Divides the time that a thread was blocked between two sightings among the reasons for it. Waits that the
 * preloaded library reported come first, then what the sightings showed, then page faults that were counted, then
 * the last reason known. Times are ns. */
#pragma once

#include "record/writer.h"

typedef struct _StrataBlame StrataBlame;

typedef struct
{
  gint64 time;
  StrataCounters counters;
  int cpu;
  gboolean is_blocked;
  StrataDoing doing; /* if blocked */
  gint64 since;      /* when the wait began, if the preloaded library knows; else 0 */
} StrataSighting;

typedef struct
{
  StrataDoing doing;
  gint64 length; /* in microseconds */
} StrataShare;

gboolean strata_doing_equal (const StrataDoing *a, const StrataDoing *b);

StrataBlame *strata_blame_new (void);
void strata_blame_free (StrataBlame *self);
/* A call that did nothing but wait. */
void strata_blame_add_wait (StrataBlame *self, gint64 start, gint64 end, const StrataDoing *doing);
/* A call that may have waited: the longest explains blocked time that nothing else does. */
void strata_blame_add_hint (StrataBlame *self, gint64 length, const StrataDoing *doing);
/* Returns an array of StrataShare, in time order, that add up to @blocked microseconds. */
GArray *strata_blame_divide (StrataBlame *self, const StrataSighting *last, const StrataSighting *now, gint64 blocked);
