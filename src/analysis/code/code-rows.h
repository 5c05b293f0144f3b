/* The names, filters and locations of the code views' rows. */
#pragma once

#include "analysis/code/code-table-private.h"

extern const StrataRowKind strata_function_rows;
extern const StrataRowKind strata_line_rows;
extern const StrataRowKind strata_instruction_rows;
extern const StrataRowKind strata_object_rows;
extern const StrataRowKind strata_structure_rows; /* objects, files, functions and what is in them */
extern const StrataRowKind strata_top_down_rows;
extern const StrataRowKind strata_bottom_up_rows;

/* Adds the attribute "object", and "call-site" if any row has one. */
void strata_code_table_add_attributes (StrataTable *table);
