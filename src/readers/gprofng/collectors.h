/* Describes the tools that write experiments: their libraries, and what each leaves unmeasured. */
#pragma once

#include "readers/gprofng/experiment.h"

const StrataCollector *strata_collector_find (const StrataExperiment *experiment);
/* NULL unless @name, without its folder, is that of a collector's library. */
const StrataCollectorLibrary *strata_collector_find_library (const char *name);
/* Marks the kinds of wait as not measured where the kernel would not show them to the recorder. Call it after reading
 * all the recording's experiments. */
void strata_collector_unmark_hidden_waits (const StrataRecording *recording);
/* Whether the experiment is a vfork child before its exec. Call it after reading its events. */
gboolean strata_collector_is_vfork (const StrataExperiment *experiment);
