/* Adds what a recording by perf says about its machine, and the warnings about what it lacks. */
#pragma once

#include "readers/perf/recording.h"
#include "readers/perf/stream.h"

void perf_recording_add_facts (const PerfRecording *self);
/* @scan is one that has gone through all its files. */
void perf_recording_add_warnings (const PerfRecording *self, const PerfScan *scan);
