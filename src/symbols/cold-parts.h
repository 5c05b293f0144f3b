/* Links cold parts to their functions. Compilers move the unlikely paths of a function f far from the rest, under the
 * symbol f.cold. Any thread may call these. */
#pragma once

#include "symbols/binary.h"

/* If @part is a cold part, sets @function to the function that it was moved out of. */
gboolean strata_binary_find_cold_part_owner (StrataBinary *self, const StrataSymbol *part, StrataSymbol *function);
/* The parts that were moved out of the function at @start: StrataSymbol, in any order. */
GArray *strata_binary_list_cold_parts (StrataBinary *self, guint64 start);
/* Whether a part with this symbol can be reached by a call from its function, rather than by a jump. */
gboolean strata_cold_part_may_be_called (const char *symbol);
