/* Works out the profile's waits. That takes two steps, because spans are placed by the moments of waking, and a wake is
 * believed only if the spans show that its thread ran soon after. */
#pragma once

#include "readers/strata/recording.h"

/* Call it once the threads have their lives. It puts the moments of waking into their histories, and returns the
 * sleeps. */
GArray *strata_recording_match_wakes (StrataRecordingReader *self);
/* Call it once the threads have their spans and their ends. */
void strata_recording_add_waits (StrataRecordingReader *self, GArray *sleeps);
