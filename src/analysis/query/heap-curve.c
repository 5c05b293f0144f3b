#include "analysis/query/heap-curve.h"

#include "analysis/query/heap-blocks.h"

typedef struct
{
  const StrataProfile *profile;
  guint32 process; /* or STRATA_NONE for all */
  StrataHeapSizeBuilder *builder;
} Collector;

static gboolean
is_wanted (const StrataChunk *outline, gpointer data)
{
  const Collector *collector = data;

  return (collector->process == STRATA_NONE || outline->process == collector->process)
         && strata_profile_knows_frees (collector->profile, outline->process);
}

static void
collect_blocks (StrataBatch *batch, gpointer data)
{
  const Collector *collector = data;
  StrataBlocks blocks = strata_batch_get_blocks (batch);

  strata_heap_size_builder_add (collector->builder, &blocks, batch->n_events);
}

static StrataHeapPoint
find_peak (const GArray *points, StrataRange range)
{
  StrataHeapPoint peak = { MAX (range.start, 0), 0 };

  for (guint i = 0; i < points->len && g_array_index (points, StrataHeapPoint, i).time < range.end; i++)
    {
      StrataHeapPoint point = g_array_index (points, StrataHeapPoint, i);

      if (point.time <= range.start)
        peak = (StrataHeapPoint){ range.start, point.bytes };
      else if (point.bytes > peak.bytes)
        peak = point;
    }
  return peak;
}

StrataHeapCurve *
strata_heap_curve_compute (StrataQuery *query, guint32 process, GCancellable *cancellable, GError **error)
{
  g_autoptr (StrataQuery) whole_run = strata_query_without_range (query, error);

  if (whole_run == NULL)
    return NULL;

  g_auto (StrataHeapSizeBuilder) builder = { 0 };
  strata_heap_size_builder_init (&builder);
  if (!strata_scan (whole_run, strata_query_get_events (whole_run, STRATA_KIND_HEAP, 0), is_wanted, collect_blocks,
                    &(Collector){ strata_query_get_profile (query), process, &builder }, cancellable, error))
    return NULL;

  StrataHeapCurve *self = g_new (StrataHeapCurve, 1);
  self->points = strata_heap_size_builder_finish (&builder);
  self->peak = find_peak (self->points, strata_query_get_range (query));
  return self;
}

void
strata_heap_curve_free (StrataHeapCurve *self)
{
  g_array_unref (self->points);
  g_free (self);
}
