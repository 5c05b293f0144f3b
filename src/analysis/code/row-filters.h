/* The filter expressions that keep just the events of a code view's row. */
#pragma once

#include "analysis/code/code-table.h"

/* For the rows of a flat list, of the call tree and of the bottom-up tree. */
char *strata_code_dup_filter (const StrataTable *table, gint64 key);
char *strata_code_dup_top_down_filter (const StrataTable *table, gint64 key);
char *strata_code_dup_bottom_up_filter (const StrataTable *table, gint64 key);

/* For the events that were at an instruction, or in a call made by it. NULL if no recorded frame is there. */
char *strata_code_dup_instruction_filter (StrataPaths *paths, guint32 function, guint64 offset);
char *strata_code_dup_line_filter (const char *file, guint line);
