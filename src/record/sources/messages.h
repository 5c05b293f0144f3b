/* Acts on the messages of the preloaded library, in step with the records of perf events. */
#pragma once

#include "record/sources/perf-events.h"
#include "record/sources/stops.h"

typedef struct _StrataMessages StrataMessages;

/* @perf_events may be NULL. */
StrataMessages *strata_messages_new (StrataSession *session, StrataPerfEvents *perf_events, StrataStops *stops);
void strata_messages_free (StrataMessages *self);
/* Reads all of both that had been sent when it was called. */
void strata_messages_read (StrataMessages *self);
