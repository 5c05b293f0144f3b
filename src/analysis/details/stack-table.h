/* One call stack as a table, for the details of a selection. */
#pragma once

#include "analysis/table/table.h"

/* A row for each frame of @stack, innermost first. Reads debug information, so call it from a task. */
StrataTable *strata_stack_table_new (StrataQuery *query, guint32 stack);
