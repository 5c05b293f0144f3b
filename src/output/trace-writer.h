/* Writes the entries of a Trace Event file. Slices on one track must nest, so each thread has a track for each kind
 * of thing that it shows. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/stacks/paths.h"

#include <stdio.h>

/* After these two, a thread has a track for each kind of call that lasts. */
typedef guint StrataTraceTrack;
#define STRATA_TRACE_TRACK_STATE 0
#define STRATA_TRACE_TRACK_STACK 1

/* The track of the events of @kind. It is STRATA_TRACE_TRACK_STATE for any kind without one of its own. */
StrataTraceTrack strata_trace_track_for_kind (StrataKind kind);

typedef struct _StrataTraceWriter StrataTraceWriter;

/* Writes the entries that name the processes. The JSON array of entries must already be open on @stream. */
StrataTraceWriter *strata_trace_writer_new (StrataQuery *query, FILE *stream);
/* Ends the calls that are still on the threads' stacks, and frees @self. */
void strata_trace_writer_finish (StrataTraceWriter *self);

/* Each of these writes an entry up to where its arguments would follow. The caller closes it with a brace. */
void strata_trace_writer_start_entry (StrataTraceWriter *self, char phase, const char *name, guint32 process,
                                      gint64 time);
void strata_trace_writer_start_slice (StrataTraceWriter *self, guint32 thread, StrataTraceTrack track, const char *name,
                                      StrataRange range);
void strata_trace_writer_start_on_states (StrataTraceWriter *self, char phase, const char *name, guint32 thread,
                                          gint64 time);
void strata_trace_writer_start_span (StrataTraceWriter *self, const StrataSpan *span, const char *name);

/* Records that @thread had @stack during @range; consecutive stacks become nested slices of their functions. A gap of
 * up to @max_gap after the previous stack does not end its calls. Returns @range without the part that the previous
 * stack covered. */
StrataRange strata_trace_writer_add_stack (StrataTraceWriter *self, guint32 thread, guint32 stack, StrataRange range,
                                           gint64 max_gap);
