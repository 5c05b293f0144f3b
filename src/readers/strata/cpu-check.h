/* Compares the CPU time in the spans with the kernel's totals for whole processes. What a thread uses while it ends can
 * be read by nobody, and shows only there. */
#pragma once

#include "readers/strata/recording.h"

/* Adds a last span to the threads that have ended, and leaves what that does not explain in unrecorded_cpu. */
void strata_recording_check_cpu (StrataRecordingReader *self);
