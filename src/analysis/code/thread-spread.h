/* How the values of a code view's rows vary among the threads. */
#pragma once

#include "analysis/table/table.h"

/* The running statistics of one row, over the threads in which it is not 0. */
typedef struct
{
  guint32 count;
  double mean;
  double squares; /* of the distances from the mean */
  double min;
  double max;
} StrataThreadMoments;

/* One column of the table, by thread. */
typedef struct
{
  const StrataColumn *column;
  guint n_threads;              /* those that count, as counted-threads.h defines it */
  StrataThreadMoments *moments; /* for each row, and then the total; in the metric's raw units */
} StrataColumnSpread;

/* @table is that of the view functions or calltree. Returns a StrataColumnSpread for each of @columns, which are
 * inclusive, or in the view functions also exclusive. This reads every thread's values. */
GArray *strata_spread_compute (const StrataTable *table, const GPtrArray *columns, GCancellable *cancellable,
                               GError **error);
/* A row's statistics in the column's real units. Its stack and metric are not set. */
StrataSpread strata_column_spread_get (const StrataColumnSpread *self, guint row);
