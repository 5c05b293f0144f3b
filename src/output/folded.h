/* Folded stacks, as flame graph tools read them: "main;solve;dot 1200" on each line. */
#pragma once

#include "analysis/query/query.h"

/* Appends the names of a stack's functions, outermost first and joined by semicolons. */
void strata_append_folded_stack (GString *text, StrataQuery *query, guint32 stack);
