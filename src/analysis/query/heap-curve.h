/* The heap's size over time: the blocks that pass a query's filter, each from its allocation to its release. It leaves
 * out the processes whose frees were not recorded. */
#pragma once

#include "analysis/query/query.h"
#include "profile/heap-size.h"

typedef struct
{
  GArray *points;       /* StrataHeapPoint by time, all processes together */
  StrataHeapPoint peak; /* the highest within the query's range */
} StrataHeapCurve;

/* @process may be STRATA_NONE for all. It can take long, so call it from a task. */
StrataHeapCurve *strata_heap_curve_compute (StrataQuery *query, guint32 process, GCancellable *cancellable,
                                            GError **error);
void strata_heap_curve_free (StrataHeapCurve *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataHeapCurve, strata_heap_curve_free)
