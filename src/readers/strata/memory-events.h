/* Reads the events of the heap and the page faults. */
#pragma once

#include "readers/strata/recording.h"

/* Returns the index of the run's first chunk of heap events. */
guint strata_recording_read_memory_events (StrataRecordingReader *self);
/* Matches blocks with their releases, once the processes have their ends and it is known which saw all releases. */
void strata_recording_match_heap_blocks (StrataRecordingReader *self, guint first_chunk);
