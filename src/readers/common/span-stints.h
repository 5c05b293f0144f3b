/* Cuts a thread's sampled CPU time into stints, at the moments where it wakes another thread or is woken. The work
 * under a lock and the work between two locks are then two kinds of stint, and the ticks of one kind need not stand
 * for time of the other. Positions count the sampled CPU time from the start of the life. */
#pragma once

#include "readers/common/span-pieces.h"

typedef struct
{
  gint64 end;       /* it starts where the one before it ends */
  guint32 end_tick; /* and so do its ticks */
  guint32 kind;
} StrataStint;

typedef struct
{
  GArray *stints;
  gint64 *tick_positions;
  guint n_kinds;     /* a kind belongs to one era, and has ticks if that has any */
  gboolean is_mixed; /* some era has several kinds */
} StrataStints;

/* Call it once the pieces have their CPU time. */
void strata_stints_init (StrataStints *self, const StrataTimePieces *pieces);
void strata_stints_clear (StrataStints *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataStints, strata_stints_clear)
