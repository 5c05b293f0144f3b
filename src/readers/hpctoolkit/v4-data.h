/* Reads profile.db and trace.db of version 4. cct.db holds the values of profile.db in another order, so it is only
 * checked. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* @kind_names is the result of hpc_read_meta(). Damage that leaves something to show becomes a warning. */
gboolean hpc_read_v4_data (HpcDatabase *database, GPtrArray *kind_names, GCancellable *cancellable, GError **error);
