/* The numbers in a table's cells, as text for programs to read. */
#pragma once

#include "analysis/table/table.h"

typedef char StrataNumberText[G_ASCII_DTOSTR_BUF_SIZE];

/* These print a cell's value in its base unit, or its share of the total, in the same way in any locale. Both return
 * NULL if there is no value. */
const char *strata_cell_print_number (const StrataTable *table, const StrataColumn *column, guint row,
                                      StrataNumberText buffer);
const char *strata_cell_print_percent (const StrataTable *table, const StrataColumn *column, guint row,
                                       StrataNumberText buffer);
