/* The symbols that a binary takes from the dynamic linker, and those that it offers to it. Immutable. */
#pragma once

#include "symbols/binary-file.h"

typedef struct
{
  GHashTable *slots;    /* the address of a slot in the global offset table → the name of its symbol */
  GHashTable *indirect; /* the address of a slot → that of the binary's own resolver, which picks its value */
  GHashTable *imports;  /* names */
  GHashTable *exports;  /* the name of a function → its address */
  StrataElf *file;      /* the names point into it; may be NULL */
} StrataDynamicSymbols;

StrataDynamicSymbols *strata_dynamic_symbols_read (const StrataBinaryFile *binary);
void strata_dynamic_symbols_free (StrataDynamicSymbols *self);
/* Whether the name of any import starts with @prefix. */
gboolean strata_dynamic_symbols_import_prefix (const StrataDynamicSymbols *self, const char *prefix);
