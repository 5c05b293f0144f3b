/* Sums every metric by a key. All the views that group events are built on this. */
#pragma once

#include "analysis/query/measured.h"
#include "analysis/query/scan.h"
#include "analysis/table/table.h"

/* Gives each event of a batch its key. Called from several threads. */
typedef void (*StrataKeyFunc) (StrataBatch *batch, gint64 *keys, gpointer data);

typedef struct
{
  StrataKinds kinds;
  /* The key is this field's value, unless key_func is set. Either way only events that have the field count. */
  StrataField field;
  StrataKeyFunc key_func;
  gpointer data;
  /* Keys are below this number, and an event with a negative key is left out. If it is 0, a key can be any number, and
   * the result gives an index to each key that occurs, in rising order. */
  guint n_keys;
  /* If set, the field's values are summed first and looked up here afterwards, which is quicker than a key_func. It
   * has a key for each value below n_values, and one more for all others. */
  const guint32 *key_of_value;
  guint n_values;
  StrataPeriods periods; /* the periods that key_func tells apart; it gets events cut at their edges */
  gboolean on_cpu_only;  /* leaves out all metrics but those of strata_metric_is_on_cpu() */
} StrataGrouping;

typedef struct
{
  StrataQuery *query;
  StrataKinds kinds;
  guint n_keys;
  gint64 *keys;  /* the key at each index, if the grouping's n_keys was 0; else NULL */
  guint8 *used;  /* for each index: whether any event had it */
  gint64 **sums; /* [index in the profile's metrics][index of the key]; NULL for a metric that was not measured */
  /* [StrataMetricGroup][index of the key]: whether a process that measured the group had any of the key's events */
  guint8 **measured_in;
} StrataTotals;

StrataTotals *strata_totals_compute (StrataQuery *query, const StrataGrouping *grouping, GCancellable *cancellable,
                                     GError **error);
void strata_totals_free (StrataTotals *self);
/* Gives the key at @index a row even if it has no events. The row has the metrics that @process measured, or with
 * STRATA_NONE all of them. */
void strata_totals_add_process (StrataTotals *self, guint index, guint32 process);
/* A metric's sum over all keys, or STRATA_NOT_RECORDED. */
gint64 strata_totals_get_total (const StrataTotals *self, guint metric);

typedef enum
{
  STRATA_TOTALS_MEASURED = 0,
  STRATA_TOTALS_UNMEASURED = 1 << 0, /* also have columns for metrics of these kinds that were not measured */
  STRATA_TOTALS_SHOW_ALL = 1 << 1,   /* show secondary metrics from the start */
} StrataTotalsFlags;

/* A table with a row for each key that has events, and a column for each metric. */
StrataTable *strata_totals_to_table (const StrataTotals *self, const StrataRowKind *row_kind, StrataTotalsFlags flags);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataTotals, strata_totals_free)
