/* Which programs used a run's CPU time. Processes of one name are summed, since a build runs a few programs many
 * times. */
#pragma once

#include "analysis/table/table.h"

/* Returns a property table of the costliest few, which is empty unless there are several. Blocks. */
StrataTable *strata_list_busiest_programs (StrataQuery *query, GCancellable *cancellable, GError **error);
