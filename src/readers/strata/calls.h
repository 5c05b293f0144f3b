/* Reads the wrapped calls: I/O and waits. Each becomes an event, and a stretch of its thread's history. */
#pragma once

#include "readers/strata/event-batches.h"

#define STRATA_WAIT_FIELDS (STRATA_COMMON_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS))

/* Call it after reading the histories. */
void strata_recording_read_calls (StrataRecordingReader *self);
