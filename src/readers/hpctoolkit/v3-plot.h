/* Reads plot.db of version 3, which lists the threads' values node by node. The first time that a thread is asked for,
 * all values are read and sorted by thread. */
#pragma once

#include "readers/hpctoolkit/database.h"
#include "readers/hpctoolkit/v3-header.h"

/* Call it while the database's threads are still in the order of threads.db. */
gboolean hpc_read_plot (HpcDatabase *database, const HpcExperiment *experiment, GError **error);
