/* Adds a database's metrics to the profile, with their values for all threads together and the stored statistics. */
#pragma once

#include "readers/hpctoolkit/database.h"

#define HPC_SUMMARY_FIELDS                                                                                             \
  (STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)                                   \
   | STRATA_FIELD_BIT (STRATA_FIELD_STACK))

/* The values become events of @process. */
void hpc_add_summary (HpcDatabase *database, guint32 process);
/* Appends an event for each exclusive value, once the summary is added. Returns FALSE if some values contradict each
 * other. */
gboolean hpc_append_values (const HpcDatabase *database, const HpcValueTable *value_table, StrataChunkBuilder *builder,
                            guint32 thread);
