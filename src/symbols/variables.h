/* The static variables of a binary, from its symbols, and their layout, from DWARF. Any thread may call these. */
#pragma once

#include "symbols/binary.h"

typedef struct
{
  guint64 offset;
  guint64 size;
  char *name; /* "stats.hits"; NULL for a hole */
  char *type;
} StrataMember;

typedef struct
{
  guint64 address; /* as linked */
  guint64 size;
  char *name;
  char *type;           /* NULL without debug information */
  guint64 element_size; /* below size if it is an array; the members are then those of one element */
  GArray *members;      /* StrataMember in order, covering an element without gaps; empty unless that is a structure */
} StrataVariable;

/* Finds where in memory the binary lay, given one of its mappings. *@bias is what was added to its linked addresses.
 * Returns FALSE if @mapping holds no code of this binary. */
gboolean strata_binary_find_loaded_range (StrataBinary *self, const StrataMapping *mapping, guint64 *bias,
                                          guint64 *start, guint64 *end);
/* The StrataVariable that cover any of @addresses, which are linked addresses in rising order. The result is sorted by
 * address. If it is not empty, all the debug information has to be read, so ask once. */
GPtrArray *strata_binary_find_variables (StrataBinary *self, const gint64 *addresses, gsize n_addresses);

/* NULL if none of @variables covers @address. */
const StrataVariable *strata_variables_find (const GPtrArray *variables, guint64 address);
/* The index of the member at @offset from the variable's start, or STRATA_NONE if it has no members. */
guint32 strata_variable_find_member (const StrataVariable *self, guint64 offset);
