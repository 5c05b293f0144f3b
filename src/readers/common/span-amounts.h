/* Shares out the kernel's counts of CPU time and of queueing among the pieces of a thread's life. Between two anchors
 * the sum is the kernel's, and it goes first to the pieces that are most likely to have had it. */
#pragma once

#include "readers/common/span-pieces.h"

void strata_time_pieces_share_counts (StrataTimePieces *self);
