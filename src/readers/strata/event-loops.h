/* Finds the threads that poll again and again from one place, and the long gaps between their polls. */
#pragma once

#include "readers/strata/recording.h"

/* The blocking calls must be sorted by thread and time. */
void strata_recording_find_event_loops (StrataRecordingReader *self);
