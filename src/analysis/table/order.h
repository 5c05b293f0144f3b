/* Which of a table's rows are shown, and in what order. Immutable. */
#pragma once

#include "analysis/table/table.h"

typedef enum
{
  STRATA_SORT_NONE, /* the table's own order */
  STRATA_SORT_NAME,
  STRATA_SORT_COLUMN,
} StrataSortBy;

typedef struct
{
  StrataSortBy by;
  const StrataColumn *column;
  gboolean ascending;
  /* Keeps the rows whose name contains this, in any letter case, and in a tree their ancestors. May be NULL. */
  const char *search;
  guint limit;          /* rows, or in a tree children of each row; 0 for all */
  gboolean by_headline; /* sorts names as the window shows them */
} StrataOrderSpec;

typedef struct _StrataOrder StrataOrder;

/* How the table is sorted until the user says otherwise. */
StrataOrderSpec strata_order_spec_for (const StrataTable *table);
/* Ties keep the table's own order. Blocks, so call it from a task. */
StrataOrder *strata_order_compute (StrataTable *table, const StrataOrderSpec *spec, GCancellable *cancellable,
                                   GError **error);
StrataOrder *strata_order_ref (StrataOrder *self);
void strata_order_unref (StrataOrder *self);
StrataTable *strata_order_get_table (const StrataOrder *self);
/* The children of @parent, in order. STRATA_TOTAL_ROW gives the top level, which in a flat table is every row. O(1). */
const guint32 *strata_order_get_children (const StrataOrder *self, guint parent, guint *n_children);

/* Calls @func for each shown row, parents before their children. The top level has depth 0. */
typedef void (*StrataRowFunc) (guint row, guint depth, gpointer data);
void strata_order_walk (const StrataOrder *self, StrataRowFunc func, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataOrder, strata_order_unref)
