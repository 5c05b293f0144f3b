/* FILE, THREAD and the other properties whose values are text. An event holds such a value as an index, so a test of it
 * is compiled into a table with the result for each index. */
#pragma once

#include "analysis/filter/emitter.h"
#include "analysis/filter/node.h"

gboolean filter_is_text_property (const FilterNode *node);
/* Compares the text property @name with @strings, which is one string or a list of them. Returns FALSE after an error.
 */
gboolean filter_emit_text_test (FilterEmitter *self, const FilterNode *name, FilterOperator op,
                                const FilterNode *strings);
