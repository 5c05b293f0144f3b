/* Makes a metric of each of perf's events, and turns the samples into the profile's events. */
#pragma once

#include "readers/perf/recording.h"

/* The threads must be in the profile. Unless the recording @has_states, the samples of a clock event are also ticks of
 * CPU time. Frees the eras' counts. */
void perf_recording_add_metrics (PerfRecording *self, gboolean has_states);
