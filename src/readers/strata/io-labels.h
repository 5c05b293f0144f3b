/* Labels pipes and sockets by what they connect. */
#pragma once

#include "readers/strata/recording.h"

/* Call it after reading the I/O calls. */
void strata_recording_label_files (StrataRecordingReader *self);
