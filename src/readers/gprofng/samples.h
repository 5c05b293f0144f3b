/* Reads a process's samples, which are snapshots of its use of resources, from the file overview. */
#pragma once

#include "readers/gprofng/experiment.h"

/* Adds the process's samples: the differences between the records of its overview file. */
void strata_samples_read (StrataExperiment *experiment);
/* Extends the process's samples to cover @spans. If the recorder was interrupted, its last spans are in no sample. */
void strata_samples_cover (StrataExperiment *experiment, StrataRange spans);
/* Warns if the clock ticks add up to far less than the CPU time that the samples show. */
void strata_samples_check_ticks (const StrataRecording *recording);
