/* Turns what the scheduler did into each thread's history, and that into spans of states and into waits. */
#pragma once

#include "readers/perf/schedule.h"

/* The threads must be in the profile, and the eras must still have their counts. */
void perf_recording_add_states (PerfRecording *self, const PerfSchedule *schedule);
