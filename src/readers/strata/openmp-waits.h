/* Reads the waits of OpenMP teams, whose wakers the library has already named. */
#pragma once

#include "readers/strata/sleeps.h"

void strata_recording_add_openmp_waits (StrataRecordingReader *reader, const StrataRecordedWakes *wakes,
                                        GArray *sleeps);
