/* Divides a binary's code into functions: by its symbols, and between those by its unwind information. One thread at a
 * time may use it. */
#pragma once

#include "symbols/symbol-table.h"

typedef struct _StrataFunctionBounds StrataFunctionBounds;

/* Keeps pointers to @binary and to the names in @table. */
StrataFunctionBounds *strata_function_bounds_new (const StrataBinaryFile *binary, const StrataSymbolTable *table);
void strata_function_bounds_free (StrataFunctionBounds *self);
/* The function that @offset is in. If there is none, the gap between the functions around it. */
StrataSymbol strata_function_bounds_find (StrataFunctionBounds *self, guint64 offset);
