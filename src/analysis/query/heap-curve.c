#include "analysis/query/heap-curve.h"

#include "analysis/query/heap-blocks.h"
#include "base/sort.h"

typedef struct
{
  guint32 process;
  GMutex lock;
  GArray *changes; /* StrataSortEntry: a time, and the bytes gained then */
} Collecting;

StrataBlocks
strata_batch_get_blocks (StrataBatch *batch)
{
  const StrataProfile *profile = strata_query_get_profile (batch->query);
  gint64 end = strata_profile_get_process (profile, batch->chunk->process)->end;
  gint64 last = batch->chunk->columns[STRATA_FIELD_TIME].max;

  return (StrataBlocks){
    strata_batch_get_field (batch, STRATA_FIELD_CATEGORY),
    strata_batch_get_field (batch, STRATA_FIELD_TIME),
    strata_batch_get_field (batch, STRATA_FIELD_AMOUNT),
    strata_batch_get_field (batch, STRATA_FIELD_LEAKED),
    strata_batch_get_field (batch, STRATA_FIELD_LIFETIME),
    end < strata_profile_get_end (profile) ? MAX (end, last + 1) : G_MAXINT64,
  };
}

gint64
strata_blocks_get_held (const StrataBlocks *self, guint index, gint64 time)
{
  if (self->categories[index] > STRATA_HEAP_LEAKED_BLOCK || time < self->times[index])
    return 0;

  gint64 released = self->sizes[index] - self->leaked[index];
  return (time < self->times[index] + self->lifetimes[index] ? released : 0)
         + (time < self->process_end ? self->leaked[index] : 0);
}

StrataQuery *
strata_query_without_range (StrataQuery *query, GError **error)
{
  if (!strata_query_has_range (query))
    return strata_query_ref (query);
  return strata_query_new (strata_query_get_profile (query), strata_query_get_expression (query), STRATA_ALL_TIME,
                           strata_query_get_settings (query), error);
}

static gboolean
is_wanted (const StrataChunk *outline, gpointer data)
{
  const Collecting *collecting = data;

  return collecting->process == STRATA_NONE || outline->process == collecting->process;
}

static void
collect_changes (StrataBatch *batch, gpointer data)
{
  Collecting *collecting = data;
  StrataBlocks blocks = strata_batch_get_blocks (batch);
  g_autofree StrataSortEntry *changes = g_new (StrataSortEntry, 2 * batch->n_events + 1);
  guint64 leaked = 0;
  guint n_changes = 0;

  for (guint i = 0; i < batch->n_events; i++)
    if (blocks.categories[i] <= STRATA_HEAP_LEAKED_BLOCK)
      {
        guint64 released = blocks.sizes[i] - blocks.leaked[i];

        leaked += blocks.leaked[i];
        changes[n_changes++] = (StrataSortEntry){ blocks.times[i], blocks.sizes[i] };
        if (released != 0)
          changes[n_changes++] = (StrataSortEntry){ blocks.times[i] + blocks.lifetimes[i], -released };
      }
  if (leaked != 0 && blocks.process_end != G_MAXINT64)
    changes[n_changes++] = (StrataSortEntry){ blocks.process_end, -leaked };

  g_mutex_lock (&collecting->lock);
  g_array_append_vals (collecting->changes, changes, n_changes);
  g_mutex_unlock (&collecting->lock);
}

/* Turns the changes into points in place, one for each moment. */
static void
accumulate (GArray *array)
{
  G_STATIC_ASSERT (sizeof (StrataSortEntry) == sizeof (StrataHeapPoint));
  guint64 bytes = 0;
  guint n_points = 0;

  strata_sort_entries ((StrataSortEntry *) array->data, array->len);
  for (guint i = 0; i < array->len; i++)
    {
      StrataSortEntry change = g_array_index (array, StrataSortEntry, i);

      bytes += change.item;
      if (i + 1 == array->len || g_array_index (array, StrataSortEntry, i + 1).key != change.key)
        {
          StrataHeapPoint point = { change.key, (gint64) bytes };

          memcpy (&g_array_index (array, StrataHeapPoint, n_points++), &point, sizeof point);
        }
    }
  g_array_set_size (array, n_points);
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
  g_autoptr (StrataQuery) timeless = strata_query_without_range (query, error);

  if (timeless == NULL)
    return NULL;

  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
  Collecting collecting = { process, .changes = changes };

  g_mutex_init (&collecting.lock);
  gboolean finished = strata_scan (timeless, strata_query_get_events (timeless, STRATA_KIND_HEAP, 0), is_wanted,
                                   collect_changes, &collecting, cancellable, error);
  g_mutex_clear (&collecting.lock);
  if (!finished)
    return NULL;
  accumulate (changes);

  StrataHeapCurve *self = g_new (StrataHeapCurve, 1);
  self->peak = find_peak (changes, strata_query_get_range (query));
  self->points = g_steal_pointer (&changes);
  return self;
}

void
strata_heap_curve_free (StrataHeapCurve *self)
{
  g_array_unref (self->points);
  g_free (self);
}
