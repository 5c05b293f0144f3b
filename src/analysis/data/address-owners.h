/* The two steps that fill in a data map's places. */
#pragma once

#include "analysis/data/data-map.h"

void strata_data_map_add_variables (StrataDataMap *self, StrataProfile *profile);
/* Heap blocks, and then stacks and mapped files. */
void strata_data_map_add_blocks (StrataDataMap *self, StrataQuery *query);
