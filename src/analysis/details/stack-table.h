#pragma once

#include "analysis/table/table.h"

/* A row for each frame of @stack, innermost first. Reads debug information, so call it from a task. */
StrataTable *strata_frames_table_new (StrataQuery *query, guint32 stack);
