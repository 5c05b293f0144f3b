/* What an experiment says about itself: facts for the header, the collector's messages, and marked stretches. */
#pragma once

#include "readers/gprofng/experiment.h"

/* Needs the process's end. */
void strata_header_add (StrataExperiment *experiment);
