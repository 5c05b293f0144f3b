/* Starts the walk of a copied stack from the registers of a sample, which each architecture numbers in its own way. */
#pragma once

#include "readers/perf/records.h"
#include "symbols/call-frames.h"

typedef struct _PerfArchitecture PerfArchitecture;

/* @machine is as uname gives it, or NULL if the recording does not say. Returns NULL for one that is not supported. */
const PerfArchitecture *perf_architecture_find (const char *machine, const PerfSample *sample);
/* The sample must have registers. */
void perf_architecture_start_walk (const PerfArchitecture *self, const PerfSample *sample, StrataStackWalk *walk);
/* Takes off what the CPU has added to a return address to protect it. */
guint64 perf_architecture_strip_address (const PerfArchitecture *self, guint64 address);
