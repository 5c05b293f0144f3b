/* Reads experiment.xml, the main file of versions 2 and 3: their metrics, their tree, and the names of their other
 * files. */
#pragma once

#include "readers/hpctoolkit/database.h"
#include "readers/hpctoolkit/v3-header.h"

gboolean hpc_read_experiment (HpcDatabase *database, HpcExperiment *experiment, StrataLoad *load, GError **error);
