/* Derives every thread's spans from its history, and sums them into each process's samples. */
#pragma once

#include "readers/strata/recording.h"

/* Also gives threads and processes their lives, and adds the waits. Call it after reading all events. */
void strata_recording_derive_states (StrataRecordingReader *self);
