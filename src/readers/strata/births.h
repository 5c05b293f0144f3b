/* Finds the thread that each thread came from. */
#pragma once

#include "readers/strata/sleeps.h"

/* Appends a sleep of no length for each start and each exec whose other thread is known. */
void strata_recording_add_births (const StrataRecordingReader *reader, const StrataRecordedWakes *wakes,
                                  GArray *sleeps);
