/* The inside of StrataBinary, for the files of this folder that build on it. */
#pragma once

#include "symbols/binary.h"
#include "symbols/dwarf-index.h"
#include "symbols/dynamic-symbols.h"
#include "symbols/function-bounds.h"

struct _StrataBinary
{
  StrataBinaryFile *file;

  /* The rest is filled in on first use. It needs the lock, because elfutils reads on demand and is not thread-safe. */
  GRecMutex lock;
  StrataDebugFile debug_file;
  StrataSymbolTable *symbol_table;
  StrataDynamicSymbols *dynamic_symbols;
  StrataFunctionBounds *function_bounds;
  StrataDwarfIndex *dwarf_index;
  StrataAnswer has_merging_linker;
  StrataAnswer uses_fortran_runtime;
  GStringChunk *stub_names;
  GHashTable *cold_part_owners;  /* the start of a cold part → that of its function, or 0 */
  GHashTable *merged;            /* the start of a function → the symbols of those that share its code, or NULL */
  GHashTable *call_starts;       /* the offset of each decoded call's last byte → that of its first */
  GHashTable *decoded_functions; /* the starts of the functions whose calls are in call_starts */

  /* Naming a row reads this, on the main thread, so it must not wait while another thread reads DWARF. */
  GMutex callees_lock;
  GHashTable *callees; /* the offset of a call → the imported function that it calls, or NULL */
};

#define STRATA_LOCK_BINARY(binary)                                                                                     \
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&(binary)->lock)

/* Each reads its part on first use. The caller holds the lock. */
const StrataSymbolTable *strata_binary_get_symbol_table (StrataBinary *self);
const StrataDynamicSymbols *strata_binary_get_dynamic_symbols (StrataBinary *self);
StrataDwarfIndex *strata_binary_get_dwarf_index (StrataBinary *self);
/* NULL if there is no separate debug file. */
const StrataHeldFile *strata_binary_get_debug_file (StrataBinary *self);
