/* Writes the entries of a Trace Event file. Slices on one track must nest, so each thread has a track for each kind
 * of thing that it shows. */
#pragma once

#include "analysis/stacks/paths.h"

#include <stdio.h>

typedef enum
{
  STRATA_TRACK_STATE,
  STRATA_TRACK_STACK,
  STRATA_TRACK_IO,
  STRATA_TRACK_WAIT,
  STRATA_N_TRACKS
} StrataTrack;

typedef struct _StrataSlices StrataSlices;

/* Names the processes. The list of entries must be open on @stream. */
StrataSlices *strata_slices_new (StrataQuery *query, FILE *stream);
/* Ends the calls that are still on the threads' stacks. */
void strata_slices_finish (StrataSlices *self);

/* Each of these writes an entry up to where its arguments would follow: close it with a brace. */
void strata_slices_start_entry (StrataSlices *self, char phase, const char *name, guint32 process, gint64 time);
void strata_slices_start_slice (StrataSlices *self, guint32 thread, StrataTrack track, const char *name,
                                StrataRange range);
void strata_slices_start_span (StrataSlices *self, const StrataSpan *span, const char *name);

/* Says that @thread had @stack during @range, which nests into slices of its functions. A gap of up to @slack since
 * the one before is no break. Returns the range less what that one covered. */
StrataRange strata_slices_add_stack (StrataSlices *self, guint32 thread, guint32 stack, StrataRange range,
                                     gint64 slack);
