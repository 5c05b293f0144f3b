/* Gives every I/O event its descriptor, and so its file. */
#pragma once

#include "format/gprofng-packets.h"
#include "readers/common/io-events.h"
#include "readers/gprofng/file-changes.h"

/* Each piece's data is its StrataFileChanges, or NULL. Its DESCRIPTOR columns hold an event's index among those plus
 * one, or 0. This replaces them with the profile's descriptors. */
void strata_descriptors_assign (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces);
