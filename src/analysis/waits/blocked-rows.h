/* What the tables of blocked time have in common: each row is the sum of some cells. */
#pragma once

#include "analysis/table/view.h"
#include "analysis/waits/blocked-time.h"
#include "analysis/waits/wait-names.h"

/* The data of such a table. A row's key is its index. */
typedef struct
{
  GArray *cells;
  guint32 *row_of;  /* by cell */
  guint32 *leaders; /* by row: its cell with the most time */
  StrataWaitNames names;
  gpointer data; /* for the view */
  GDestroyNotify destroy_data;
} StrataBlockedRows;

/* Cells with equal keys are one row. @extra is there to make a key shorter. */
typedef StrataPair (*StrataBlockedKeyFunc) (const StrataBlockedCell *cell, StrataInterner *extra);

/* Takes @cells. The table has the columns of times, and those of the reason and of the object. */
StrataTable *strata_blocked_table_new (const StrataViewRequest *request, GArray *cells, StrataBlockedKeyFunc get_key,
                                       const StrataRowKind *row_kind, GError **error);

static inline const StrataBlockedCell *
strata_blocked_table_get_leader (const StrataTable *table, gint64 row)
{
  const StrataBlockedRows *rows = table->data;

  return &g_array_index (rows->cells, StrataBlockedCell, rows->leaders[row]);
}

/* These suit a StrataRowKind. */
guint32 strata_blocked_table_get_stack (const StrataTable *table, gint64 row);
char *strata_blocked_table_dup_location (const StrataTable *table, gint64 row);
guint32 strata_blocked_table_get_process (const StrataTable *table, gint64 row);
