/* Says what a recording lacks, and marks the numbers that depend on it as not measured. */
#pragma once

#include "readers/strata/recording.h"

/* Call it after deriving the states. */
void strata_recording_add_remarks (StrataRecordingReader *self, gboolean has_end);
