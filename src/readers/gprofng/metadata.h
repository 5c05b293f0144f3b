/* Adds what an experiment says about itself to the profile: facts, the collector's messages, pauses, garbage
 * collections and labels. */
#pragma once

#include "readers/gprofng/experiment.h"

/* Call it once the process's end is known. */
void strata_metadata_add (StrataExperiment *experiment);
