/* Pairs up the rows of one view's tables from several runs. Rows match if they have the same identity, which is
 * their name unless the row kind gives another. Rows of one table are never merged. If several share an identity, call
 * sites are paired in the order of their lines, and other rows in the order of their cost. */
#pragma once

#include "analysis/table/table.h"

typedef struct
{
  guint n_rows;
  GArray *parents; /* guint32 for each matched row; NULL if the tables are flat */
  GPtrArray *rows; /* for each table, a GArray of guint32: its row for each matched row, or STRATA_NONE */
} StrataMatching;

/* @tables holds a StrataTable for each run. The last table's rows keep their order. Returns NULL if cancelled. */
StrataMatching *strata_matching_compute (const GPtrArray *tables, GCancellable *cancellable, GError **error);
void strata_matching_free (StrataMatching *self);

/* The row of table number @table that belongs to the matched @row, or STRATA_NONE. */
static inline guint32
strata_matching_get_row (const StrataMatching *self, guint table, guint row)
{
  return g_array_index ((GArray *) g_ptr_array_index (self->rows, table), guint32, row);
}
