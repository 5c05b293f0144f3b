/* Reads summary.db, threads.db and trace.db of version 3. */
#pragma once

#include "readers/hpctoolkit/database.h"
#include "readers/hpctoolkit/v3-header.h"

/* Damage that leaves something to show becomes a warning. */
gboolean hpc_read_v3_files (HpcDatabase *database, const HpcExperiment *named, GCancellable *cancellable,
                            GError **error);
