/* Source positions from DWARF, read one compilation unit at a time. Strings last as long as the binary. Any thread
 * may call these. */
#pragma once

#include "symbols/binary.h"

typedef struct
{
  const char *inlined; /* the raw name of the inlined function that it is in; NULL for the function of the symbol */
  const char *file;    /* a path to open, or NULL */
  guint line;          /* 0 if it is not known */
} StrataPosition;

/* Sets @positions to those of the instruction at @offset: first that in the function of its symbol, then one for
 * each inlined call within. There is always at least one. */
void strata_binary_find_positions (StrataBinary *self, guint64 offset, GArray *positions);

typedef struct
{
  const char *name;     /* the path of its main source file */
  const char *folder;   /* where the compiler ran */
  const char *producer; /* the compiler, and usually its options */
} StrataUnitInfo;

/* The compilation unit that @offset is from. What is not known is NULL. */
StrataUnitInfo strata_binary_find_unit (StrataBinary *self, guint64 offset);
/* Every function of that unit: StrataSymbol, in order. */
GArray *strata_binary_list_unit_functions (StrataBinary *self, guint64 offset);
