/* Which columns of a sorted table the window shows, and in what order. */
#pragma once

#include "model/sorted-table.h"

#define STRATA_NAME_COLUMN ""
#define STRATA_STATES_COLUMN "state-bar"

typedef struct
{
  const char *id;             /* a column's, or one of the two above */
  const StrataColumn *column; /* NULL for those two */
  gboolean is_optional;       /* nobody asked for it, so it is left out where it does not fit */
} StrataListedColumn;

/* Returns StrataListedColumn, from the start of the line to its end. They last as long as @table. */
GArray *strata_shown_columns_list (const StrataSortedTable *table, const StrataTableLayout *layout);
/* Whether @column shows values, percentages or both. The sort column shows both, unless the user chose otherwise for
 * it. */
StrataNumbers strata_shown_column_get_numbers (const StrataSortedTable *table, const StrataTableLayout *layout,
                                               const StrataColumn *column);
/* The title above a column. "Self CPU Time" is "Self" while CPU Time is the table's metric. */
char *strata_shown_column_dup_title (const StrataSortedTable *table, const StrataListedColumn *listed);
