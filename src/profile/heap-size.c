#include "profile/heap-size.h"

#include "base/parallel.h"
#include "base/sort.h"

gint64
strata_blocks_find_process_end (const StrataProfile *profile, const StrataChunk *chunk)
{
  gint64 end = strata_profile_get_process (profile, chunk->process)->end;
  gint64 last = chunk->columns[STRATA_FIELD_TIME].max;

  return end < strata_profile_get_end (profile) ? MAX (end, last + 1) : G_MAXINT64;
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

gboolean
strata_profile_knows_frees (const StrataProfile *self, guint32 process)
{
  const StrataMetric *leaks = strata_profile_find_metric (self, "heapleakbytes");

  return strata_profile_measures (self, process, strata_profile_get_metric_index (self, leaks));
}

void
strata_heap_size_builder_init (StrataHeapSizeBuilder *self)
{
  g_mutex_init (&self->lock);
  self->changes = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
}

void
strata_heap_size_builder_add (StrataHeapSizeBuilder *self, const StrataBlocks *blocks, guint n_events)
{
  g_autofree StrataSortEntry *changes = g_new (StrataSortEntry, 2 * n_events + 1);
  guint64 leaked = 0;
  guint n_changes = 0;

  for (guint i = 0; i < n_events; i++)
    if (blocks->categories[i] <= STRATA_HEAP_LEAKED_BLOCK)
      {
        guint64 released = blocks->sizes[i] - blocks->leaked[i];

        leaked += blocks->leaked[i];
        changes[n_changes++] = (StrataSortEntry){ blocks->times[i], blocks->sizes[i] };
        if (released != 0)
          changes[n_changes++] = (StrataSortEntry){ blocks->times[i] + blocks->lifetimes[i], -released };
      }
  if (leaked != 0 && blocks->process_end != G_MAXINT64)
    changes[n_changes++] = (StrataSortEntry){ blocks->process_end, -leaked };

  g_mutex_lock (&self->lock);
  g_array_append_vals (self->changes, changes, n_changes);
  g_mutex_unlock (&self->lock);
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

GArray *
strata_heap_size_builder_finish (StrataHeapSizeBuilder *self)
{
  g_assert (self->changes != NULL);

  accumulate (self->changes);
  return g_steal_pointer (&self->changes);
}

void
strata_heap_size_builder_clear (StrataHeapSizeBuilder *self)
{
  g_clear_pointer (&self->changes, g_array_unref);
  g_mutex_clear (&self->lock);
}

typedef struct
{
  const StrataProfile *profile;
  const StrataEvents *events;
  StrataHeapSizeBuilder *builders; /* by process */
} ProcessSizes;

static void
add_chunk (guint index, guint worker, gpointer data)
{
  static const StrataField fields[] = { STRATA_FIELD_CATEGORY, STRATA_FIELD_TIME, STRATA_FIELD_AMOUNT,
                                        STRATA_FIELD_LEAKED, STRATA_FIELD_LIFETIME };
  const ProcessSizes *sizes = data;
  g_autoptr (StrataChunk) loaded = NULL;
  const StrataChunk *chunk = strata_events_open_chunk (sizes->events, index, &loaded);

  if (chunk == NULL || !strata_profile_knows_frees (sizes->profile, chunk->process))
    return;

  g_autofree gint64 *values = g_new (gint64, G_N_ELEMENTS (fields) * STRATA_CHUNK_SIZE);
  gint64 *columns[G_N_ELEMENTS (fields)];
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      columns[i] = values + i * STRATA_CHUNK_SIZE;
      strata_chunk_read (chunk, fields[i], columns[i]);
    }

  StrataBlocks blocks = { columns[0], columns[1], columns[2],
                          columns[3], columns[4], strata_blocks_find_process_end (sizes->profile, chunk) };
  strata_heap_size_builder_add (&sizes->builders[chunk->process], &blocks, chunk->n_events);
}

/* Returns a GArray of StrataHeapPoint for each process. */
static gpointer
compute_process_sizes (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  g_autofree StrataHeapSizeBuilder *builders = g_new (StrataHeapSizeBuilder, profile->processes->len);
  ProcessSizes sizes = { profile, strata_profile_find_events (profile, STRATA_KIND_HEAP), builders };
  g_autoptr (GPtrArray) points = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  g_assert (sizes.events != NULL);
  for (guint process = 0; process < profile->processes->len; process++)
    strata_heap_size_builder_init (&builders[process]);

  gboolean finished = strata_parallel_for (sizes.events->chunks->len, add_chunk, &sizes, cancellable, NULL);
  for (guint process = 0; process < profile->processes->len; process++)
    {
      if (finished)
        g_ptr_array_add (points, strata_heap_size_builder_finish (&builders[process]));
      strata_heap_size_builder_clear (&builders[process]);
    }
  return finished ? g_steal_pointer (&points) : NULL;
}

static const GPtrArray *
get_process_sizes (StrataProfile *profile, GCancellable *cancellable, GError **error)
{
  return strata_profile_get_derived (profile, "heap-sizes", compute_process_sizes, NULL,
                                     (GDestroyNotify) g_ptr_array_unref, cancellable, error);
}

gboolean
strata_profile_load_heap_sizes (StrataProfile *profile, GCancellable *cancellable, GError **error)
{
  return strata_profile_find_events (profile, STRATA_KIND_HEAP) == NULL
         || get_process_sizes (profile, cancellable, error) != NULL;
}

gint64
strata_profile_get_heap_size (StrataProfile *profile, guint32 process, gint64 time)
{
  const GArray *points = get_process_sizes (profile, NULL, NULL)->pdata[process];
  gsize n_past = strata_count_at_most ((const gint64 *) points->data, points->len, sizeof (StrataHeapPoint), time);

  return n_past > 0 ? g_array_index (points, StrataHeapPoint, n_past - 1).bytes : 0;
}
