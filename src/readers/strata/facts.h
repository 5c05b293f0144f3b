/* The facts for the header of each process, and for the summary of the run. */
#pragma once

#include "readers/strata/recording.h"

void strata_recording_add_facts (StrataRecordingReader *self);
