/* The recorder writes a long wait in pieces, one at each flush. This joins them into one span again. */
#pragma once

#include "readers/gprofng/experiment.h"

/* Replaces the experiment's chunks of spans, which are the profile's last. Each state keeps its total. Returns the time
 * that the spans cover; it is empty if there are none. */
StrataRange strata_split_waits_join (const StrataExperiment *experiment);
