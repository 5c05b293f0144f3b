/* Works out who held each lock while others waited for it. */
#pragma once

#include "readers/strata/sleeps.h"

/* Adds the releases to the profile, and gives the sleeps their share of them. A sleep that never ended gets the thread
 * that it was stuck on. The sleeps must still be in the order in which their wakes were picked. */
void strata_recording_find_lock_holders (const StrataRecordingReader *reader, const StrataRecordedWakes *wakes,
                                         GArray *sleeps);
