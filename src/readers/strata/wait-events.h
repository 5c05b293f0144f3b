/* Makes an event of each of a thread's waits for a lock. Call it once the profile has its waits. */
#pragma once

#include "readers/strata/recording.h"

#define STRATA_WAIT_FIELDS                                                                                             \
  (STRATA_COMMON_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS)               \
   | STRATA_FIELD_BIT (STRATA_FIELD_ESTIMATED) | STRATA_FIELD_BIT (STRATA_FIELD_REASON)                                \
   | STRATA_FIELD_BIT (STRATA_FIELD_WAIT))

/* Wrapped calls give exact events. Any other wait on a futex gives one for each of its spans. */
void strata_recording_add_wait_events (const StrataRecordingReader *reader, const StrataThreadEntry *entry,
                                       StrataChunkBuilder *builder);
