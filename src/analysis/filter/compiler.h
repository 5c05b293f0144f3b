/* Turns a tree into a program for one profile. Each name and stack of the profile is tested once, here, and the results
 * go into tables that the program looks up. */
#pragma once

#include "analysis/filter/emitter.h"
#include "analysis/filter/node.h"

/* Emits the steps of @node, which leave one value on the stack. Returns FALSE after an error, which the emitter's
 * source then holds. */
gboolean filter_compile (FilterEmitter *self, const FilterNode *node);
