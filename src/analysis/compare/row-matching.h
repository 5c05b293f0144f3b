/* Pairs up the rows of one view's tables from several runs. Rows are never merged, so each run keeps its own values:
 * where several share an identity, call sites pair in the order of their lines, and others by cost. */
#pragma once

#include "analysis/table/table.h"

typedef struct
{
  guint n_rows;
  GArray *parents; /* guint32 for each matched row; NULL if the tables are flat */
  GPtrArray *rows; /* for each table, a GArray of guint32: its row for each matched row, or STRATA_NONE */
} StrataMatching;

/* The last table's rows keep their order. Returns NULL if cancelled. */
StrataMatching *strata_matching_compute (const GPtrArray *tables, GCancellable *cancellable, GError **error);
void strata_matching_free (StrataMatching *self);

static inline guint32
strata_matching_get_row (const StrataMatching *self, guint table, guint row)
{
  return g_array_index ((GArray *) g_ptr_array_index (self->rows, table), guint32, row);
}
