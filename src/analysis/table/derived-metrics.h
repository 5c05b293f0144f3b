/* Columns computed from other columns: the user's formulas, and instructions per cycle. */
#pragma once

#include "analysis/table/table.h"

/* Adds each derived metric whose inputs the table has, once for each flavour. A formula that is wrong, or names a
 * metric that no view has, is an error. */
gboolean strata_table_add_derived (StrataTable *table, GError **error);
/* Checks one NAME=FORMULA against a profile and the definitions before it. Quick enough for the main thread. */
gboolean strata_derived_check (const StrataProfile *profile, const char *const *earlier, const char *definition,
                               GError **error);
