/* The symbols of a binary's code, as its ELF symbol tables list them. Immutable. */
#pragma once

#include "symbols/debug-file.h"

typedef struct
{
  guint64 start;
  guint64 end; /* for a symbol without a size, the end of its section */
  const char *name;
  guint32 order;  /* its index in the order in which the entries were read */
  guint32 source; /* for a local symbol, the number of its source file; otherwise 0 */
  guint8 binding;
  guint8 type; /* STT_FUNC, STT_GNU_IFUNC, or STT_NOTYPE for an assembly label */
  guint8 has_size;
} StrataTableEntry;

typedef struct
{
  GArray *entries;  /* StrataTableEntry, sorted by start; a symbol that is in two tables is here twice */
  GPtrArray *files; /* the StrataElf that the names point into */
} StrataSymbolTable;

/* Looks for the debug file only if @binary is stripped. */
StrataSymbolTable *strata_symbol_table_read (const StrataBinaryFile *binary, StrataDebugFile *debug_file);
void strata_symbol_table_free (StrataSymbolTable *self);
/* The *@n_entries entries that start at @offset. */
const StrataTableEntry *strata_symbol_table_find (const StrataSymbolTable *self, guint64 offset, guint *n_entries);
