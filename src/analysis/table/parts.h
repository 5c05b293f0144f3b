/* Some metrics are parts of others. This turns such columns into values that do not overlap, which a chart may
 * stack. */
#pragma once

#include "analysis/table/table.h"

typedef struct
{
  const StrataColumn *column;
  const StrataColumn *except; /* NULL, or a part of the column that is listed separately, and so is subtracted */
} StrataPart;

/* The column of the metric that @column is a part of, in the same flavour and run; NULL if @table has none. */
const StrataColumn *strata_table_find_whole (const StrataTable *table, const StrataColumn *column);
/* Fills @parts with one for each of the @columns that has values, and returns how many. It skips a NULL column. No
 * column may have more than one of its own parts among @columns. */
guint strata_parts_list (const StrataTable *table, const StrataColumn *const *columns, guint n_columns,
                         StrataPart *parts);
/* 0 where there is no value. */
double strata_part_get_value (const StrataPart *self, const StrataTable *table, guint row);
char *strata_part_dup_title (const StrataPart *self);

/* Fills @parts with the thread states of the column with @key, whatever its name, and returns how many have values. */
#define STRATA_MAX_STATE_PARTS (STRATA_N_STATES + 1)
guint strata_parts_list_states (const StrataTable *table, StrataColumnKey key, StrataPart *parts);
