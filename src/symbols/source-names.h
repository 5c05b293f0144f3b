/* From the pieces of code that the compiler and the linker made to the functions that the source has. Strings last as
 * long as the binary. Any thread may call these. */
#pragma once

#include "symbols/binary.h"
#include "symbols/demangle.h"

/* If @part is code that the compiler moved out of a function, as with f.cold, sets @function to that function. */
gboolean strata_binary_find_whole (StrataBinary *self, const StrataSymbol *part, StrataSymbol *function);
/* The parts that were moved out of the function at @start: StrataSymbol, in any order. */
GArray *strata_binary_list_cold_parts (StrataBinary *self, guint64 start);
/* Whether a part with this symbol can be reached by a call from its function, rather than by a jump. */
gboolean strata_cold_part_may_be_called (const char *symbol);

/* If the code at @start is shared by functions that came out identical, their symbols: two or more, in order, and then
 * NULL. Otherwise NULL; aliases of one function do not count. */
const char *const *strata_binary_find_merged (StrataBinary *self, guint64 start);

/* The stub of the procedure linkage table that @offset is in, named like "puts@plt". The table's own code has no
 * name. */
StrataSymbol strata_binary_find_stub (StrataBinary *self, guint64 offset);

/* Whether @symbol, which the code at @offset has or calls, is a Fortran compiler's spelling of another name. */
gboolean strata_binary_is_fortran (StrataBinary *self, guint64 offset, const char *symbol);
/* Whether it is surely that of something in a Fortran module, like __mesh_MOD_refine. */
gboolean strata_is_module_symbol (const char *symbol);
/* Like strata_demangle(), but for Fortran it gives "solve" and "mesh::refine". */
char *strata_spell_symbol (const char *symbol, gboolean is_fortran, StrataNameFormat format);
