#pragma once

#include "readers/gprofng/experiment.h"

/* Adds the process's samples: the differences between the records of its overview file. */
void strata_samples_read (StrataExperiment *experiment);
/* Makes the process's samples reach over the time of its @spans, which a recorder that was cut short leaves open. */
void strata_samples_cover (StrataExperiment *experiment, StrataRange spans);
/* Warns if the clock ticks add up to far less than the CPU time that the samples show. */
void strata_samples_check_ticks (const StrataRecording *recording);
