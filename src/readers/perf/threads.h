/* Adds the processes and threads of which something was recorded to the profile, with their mappings. A thread that had
 * samples under two names is two threads there, so that each name has its own. */
#pragma once

#include "readers/perf/schedule.h"

/* The schedule must be closed. Sets the lives of the tasks, and the indices in the images and eras. */
void perf_recording_add_threads (PerfRecording *self, const PerfSchedule *schedule);
