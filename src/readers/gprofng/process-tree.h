/* Finds the experiments of a recording, and works out which process started which. */
#pragma once

#include "readers/gprofng/experiment.h"

/* Reads every log, and adds the experiments to the recording and their processes to the profile. Fails only if the
 * top one cannot be read. Returns the experiments in the order that they started, so parents come first. */
GPtrArray *strata_process_tree_read (StrataRecording *recording, const char *directory, GError **error);
void strata_experiment_free (StrataExperiment *self);
