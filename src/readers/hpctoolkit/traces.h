/* Adds a database's traces to the profile. A trace is a list of (time, context) records, each of which holds until the
 * next. At first only the records at the edges of each chunk are read; the rest follow when a view asks for their
 * time. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* Call it after adding the threads. Fails only if it is cancelled. */
gboolean hpc_add_traces (HpcDatabase *database, GCancellable *cancellable, GError **error);
