/* Reads meta.db of version 4: the title, the metrics and the calling context tree. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* Returns the names of the kinds of identifier that threads have, or NULL with @error set. */
GPtrArray *hpc_read_meta (HpcDatabase *database, GCancellable *cancellable, GError **error);
