/* Tells the futexes that are locks from those on which threads are parked, which a single call does not show. */
#pragma once

#include "readers/strata/wakes.h"

/* Corrects the activities of the blocking calls, and of those in the threads' histories. */
void strata_recording_classify_futexes (StrataRecordingReader *self, const StrataRecordedWakes *wakes);
