/* Splits the life of one thread into spans that leave no gap. The kernel's counters say how long it ran and
 * queued; the rest of the wall time it was blocked, for the reasons that were seen. Times are ns, and spans are
 * whole microseconds. */
#pragma once

#include "record/blame.h"

typedef struct _StrataTimesheet StrataTimesheet;

typedef void (*StrataSpanFunc) (const StrataDoing *doing, int cpu, gint64 start, gint64 end, gpointer data);

/* @counters are those at @start. */
StrataTimesheet *strata_timesheet_new (gint64 start, const StrataCounters *counters);
void strata_timesheet_free (StrataTimesheet *self);

/* The CPU time so far was the loader's, and no tick will tell its stack. */
void strata_timesheet_begin_ticks (StrataTimesheet *self);
/* A timer tick found the thread running. */
void strata_timesheet_add_tick (StrataTimesheet *self, gint64 time, const StrataDoing *doing, int cpu);
/* Where to report its waits. */
StrataBlame *strata_timesheet_get_blame (StrataTimesheet *self);
/* Accounts for the time up to a sighting, which must not be older than the last. */
void strata_timesheet_advance (StrataTimesheet *self, const StrataSighting *sighting);
const StrataSighting *strata_timesheet_get_last (const StrataTimesheet *self);

/* Hands over the spans that later sightings can no longer correct, or all of them. Returns the time up to which
 * that has been done. */
gint64 strata_timesheet_settle (StrataTimesheet *self, gboolean all, StrataSpanFunc func, gpointer data);
