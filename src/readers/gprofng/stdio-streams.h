/* Works out which stream an fclose closed. gprofng asks for the descriptor too late, and records -1. A stream that is
 * used again later is ruled out. Of the rest, those that the closing thread opened are preferred. */
#pragma once

#include "readers/gprofng/source.h"

typedef struct _StrataStreams StrataStreams;

StrataStreams *strata_streams_new (StrataExperiment *experiment, const StrataPiece *pieces, guint n_pieces);
void strata_streams_free (StrataStreams *self);

/* Call these three in time order. */
void strata_streams_open (StrataStreams *self, gint32 fd, gint64 tid, gint64 time);
/* Drops the stream on @fd, because a call with a known number closed or reopened it. */
void strata_streams_forget (StrataStreams *self, gint32 fd);
/* Returns the numbers (gint32) that are certainly closed after this fclose: one if its stream can be identified, none
 * if it cannot, and several once there have been as many unidentified calls as streams to choose from. */
GArray *strata_streams_close (StrataStreams *self, gint64 tid, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataStreams, strata_streams_free)
