/* Looks up file offsets in a binary's DWARF. It reads each compilation unit on first use, so one thread at a time may
 * use it. Strings last as long as the index. */
#pragma once

#include "symbols/binary-file.h"

#include <elfutils/libdw.h>

/* FALSE, TRUE or STRATA_UNKNOWN. */
typedef int StrataAnswer;
#define STRATA_UNKNOWN (-1)

typedef struct _StrataDwarfIndex StrataDwarfIndex;

/* Reads the DWARF of @debug_file, or that of @binary if @debug_file is NULL. Keeps a pointer to @binary. */
StrataDwarfIndex *strata_dwarf_index_new (const StrataBinaryFile *binary, const StrataHeldFile *debug_file);
void strata_dwarf_index_free (StrataDwarfIndex *self);
/* NULL if the binary has no DWARF. */
Dwarf *strata_dwarf_index_get_dwarf (const StrataDwarfIndex *self);

/* These two do the work of the functions of the same names in debug-info.h. */
void strata_dwarf_index_find_positions (StrataDwarfIndex *self, guint64 offset, GArray *positions);
StrataUnitInfo strata_dwarf_index_find_unit (StrataDwarfIndex *self, guint64 offset);
/* All the code of the unit that @offset is in, as nameless StrataSymbol in the order of their addresses. */
GArray *strata_dwarf_index_list_unit_code (StrataDwarfIndex *self, guint64 offset);
StrataAnswer strata_dwarf_index_is_in_fortran_unit (StrataDwarfIndex *self, guint64 offset);
/* The set of the symbols of the top-level functions that the source defines: in the unit of @offset, or with
 * @everywhere in any unit. NULL if @offset is in no unit. */
GHashTable *strata_dwarf_index_get_definitions (StrataDwarfIndex *self, guint64 offset, gboolean everywhere);
