/* Finds the functions that the linker or the compiler merged because their code came out identical. They differ from
 * aliases, such as write and __write, which are several symbols of one function. Any thread may call this. */
#pragma once

#include "symbols/binary.h"

/* If merged functions share the code at @start, returns their symbols: two or more, sorted by name, and then NULL.
 * Otherwise returns NULL. The binary owns the result. */
const char *const *strata_binary_find_merged (StrataBinary *self, guint64 start);
