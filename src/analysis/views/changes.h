/* The arithmetic of a comparison. @before and @after are columns of @table, and so is the one that is filled. */
#pragma once

#include "analysis/table.h"

void strata_fill_delta (const StrataTable *table, StrataColumn *delta, const StrataColumn *before,
                        const StrataColumn *after);
void strata_fill_ratio (const StrataTable *table, StrataColumn *ratio, const StrataColumn *before,
                        const StrataColumn *after);
/* Dims the cells whose change is within sampling noise. @baseline is the table that @before came from. */
void strata_dim_noise (const StrataTable *table, StrataColumn *column, const StrataTable *baseline,
                       const StrataColumn *before, const StrataColumn *after);
