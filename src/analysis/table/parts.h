/* A whole as columns that do not overlap, which is what a chart may stack. */
#pragma once

#include "analysis/table/table.h"

typedef struct
{
  const StrataColumn *column;
  const StrataColumn *except; /* NULL, or a part of it that stands by itself, and is taken off */
} StrataPart;

/* The column of the metric that @column is a part of, in the same flavour and run; NULL if @table has none. */
const StrataColumn *strata_table_find_whole (const StrataTable *table, const StrataColumn *column);
/* Writes a part for each of the @n_columns that has values, and returns how many. A NULL column is passed over. At most
 * one column may be a part of each other one. */
guint strata_parts_list (const StrataTable *table, const StrataColumn *const *columns, guint n_columns,
                         StrataPart *parts);
/* 0 where there is no value. */
double strata_part_get_value (const StrataPart *self, const StrataTable *table, guint row);
char *strata_part_dup_title (const StrataPart *self);
