/* Writes wake-ups as the flows of a trace: arrows from the waker's state to that of the woken thread. */
#pragma once

#include "output/trace-writer.h"

typedef struct _StrataTraceFlows StrataTraceFlows;

StrataTraceFlows *strata_trace_flows_new (StrataQuery *query);
void strata_trace_flows_free (StrataTraceFlows *self);
/* A flow needs a slice at each end. Call this for those of states, in time order for each thread. */
void strata_trace_flows_note_slice (StrataTraceFlows *self, guint32 thread, StrataRange time);
void strata_trace_flows_write (const StrataTraceFlows *self, StrataTraceWriter *trace, FILE *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataTraceFlows, strata_trace_flows_free)
