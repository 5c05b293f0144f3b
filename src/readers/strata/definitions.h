/* Reads the rows that events refer to, other than processes and threads. */
#pragma once

#include "readers/strata/recording.h"

void strata_recording_read_strings (StrataRecordingReader *self);
/* Binaries and stacks. */
void strata_recording_read_code (StrataRecordingReader *self);
/* Call it after reading the processes. The first descriptor stands for calls whose file is not known. */
void strata_recording_read_descriptors (StrataRecordingReader *self);
