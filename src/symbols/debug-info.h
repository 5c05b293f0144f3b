/* Source positions from DWARF, read one compilation unit at a time. Strings last as long as the binary. Any thread
 * may call these. */
#pragma once

#include "symbols/binary.h"

/* Sets @positions to those of the instruction at @offset: first that in the function of its symbol, then one for
 * each inlined call within. There is always at least one. */
void strata_binary_find_positions (StrataBinary *self, guint64 offset, GArray *positions);

/* The compilation unit that @offset is from. What is not known is NULL. */
StrataUnitInfo strata_binary_find_unit (StrataBinary *self, guint64 offset);
/* Every function of the unit that @offset is from: StrataSymbol, in order. */
GArray *strata_binary_list_unit_functions (StrataBinary *self, guint64 offset);
