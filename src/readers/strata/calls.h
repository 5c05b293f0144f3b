/* Reads the wrapped calls: I/O and waits. Each becomes a stretch of its thread's history, and is listed if it may have
 * blocked or woken a thread. An I/O call also becomes an event. */
#pragma once

#include "readers/strata/event-batches.h"

/* Call it after reading the histories. */
void strata_recording_read_calls (StrataRecordingReader *self);
