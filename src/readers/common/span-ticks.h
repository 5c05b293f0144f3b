/* Decides which tick stands for each moment of the CPU time that lies outside wrapped calls. Positions count that time
 * from the start of the life. */
#pragma once

#include "readers/common/span-pieces.h"

typedef struct
{
  gint64 end;             /* it starts where the one before it ends */
  const StrataTick *tick; /* NULL if none is near */
} StrataTickShare;

/* Returns StrataTickShare. Call it once the pieces have their CPU time. */
GArray *strata_time_pieces_share_ticks (const StrataTimePieces *self);
