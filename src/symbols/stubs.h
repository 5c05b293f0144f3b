/* Names the stubs of the procedure linkage table. Their size varies with the linker and its options, and the section
 * does not always state it, so they are told apart by their code. Any thread may call this. */
#pragma once

#include "symbols/binary.h"

/* The stub that @offset is in, named like "puts@plt". The table's own code has no name. @offset must be in the table.
 */
StrataSymbol strata_binary_find_stub (StrataBinary *self, guint64 offset);
