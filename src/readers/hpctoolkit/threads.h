/* Adds a database's processes and threads to the profile. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* Sorts the database's threads and adds them. Its run must be the profile's last. Returns the first process. */
guint32 hpc_add_threads (HpcDatabase *database);
/* Marks the metrics as measured by the database's processes. Call it after adding the summary and the traces. */
void hpc_mark_measured (HpcDatabase *database);
