/* The tools that write experiments, and what each of them leaves unmeasured. */
#pragma once

#include "readers/gprofng/experiment.h"

const StrataCollector *strata_collector_find (const StrataExperiment *experiment);
/* Once all its experiments are read: takes back the metrics that the recorder was kept from measuring. */
void strata_collector_note_refusals (const StrataRecording *recording);
/* Once its events are read. */
gboolean strata_collector_is_vfork (const StrataExperiment *experiment);
