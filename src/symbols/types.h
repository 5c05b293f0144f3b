#pragma once

#include "symbols/variables.h"

#include <elfutils/libdw.h>

/* Sets the type, element size and members of @self from its entry. Needs the binary's lock. */
void strata_variable_read_type (StrataVariable *self, Dwarf_Die *entry);
