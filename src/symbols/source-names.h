/* Converts between symbols and the names that functions have in the source. Any thread may call these. */
#pragma once

#include "symbols/binary.h"
#include "symbols/demangle.h"

/* Whether @symbol, which the code at @offset has or calls, is a Fortran compiler's spelling of another name. */
gboolean strata_binary_is_fortran (StrataBinary *self, guint64 offset, const char *symbol);
/* Whether @symbol surely belongs to a Fortran module, like __mesh_MOD_refine. */
gboolean strata_is_module_symbol (const char *symbol);
/* Like strata_demangle(), but for Fortran it gives "solve" and "mesh::refine". */
char *strata_spell_symbol (const char *symbol, gboolean is_fortran, StrataNameFormat format);
/* Finds the first function with this long, short or mangled name. Goes through all symbols. */
gboolean strata_binary_find_named (StrataBinary *self, const char *name, StrataSymbol *found);
