/* Works out which stream an fclose closed. gprofng asks for the descriptor too late, and records -1. A stream that is
 * used again later was not the one; of the rest, the closing thread's own come first. */
#pragma once

#include "readers/gprofng/source.h"

typedef struct _StrataStreams StrataStreams;

StrataStreams *strata_streams_new (StrataExperiment *experiment, const StrataPiece *pieces, guint n_pieces);
void strata_streams_free (StrataStreams *self);

/* These come in time order. */
void strata_streams_open (StrataStreams *self, gint32 fd, gint64 tid, gint64 time);
/* The number was closed, or opened anew, in plain sight. */
void strata_streams_forget (StrataStreams *self, gint32 fd);
/* Returns the numbers (gint32) that are now surely closed: one if this call can be told, none while it cannot, and
 * several once there were as many calls as streams to choose from. */
GArray *strata_streams_close (StrataStreams *self, gint64 tid, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataStreams, strata_streams_free)
