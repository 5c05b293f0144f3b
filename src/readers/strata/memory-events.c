#include "readers/strata/memory-events.h"

#include "readers/common/heap-blocks.h"
#include "readers/strata/event-batches.h"

/* The size of the address space. */
#define MAX_BLOCK_SIZE (G_GINT64_CONSTANT (1) << 48)
#define MAX_FAULT_PERIOD 1000000
#define FAULT_METRIC "pagefaults"

#define FAULT_FIELDS                                                                                                   \
  (STRATA_COMMON_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)              \
   | STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS))
#define HEAP_FIELDS (FAULT_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_LEAKED) | STRATA_FIELD_BIT (STRATA_FIELD_LIFETIME))

#define HEAP(member, row) (batch->columns[STRATA_COLUMN (StrataHeapRow, member)][row])
#define FAULT(member, row) (batch->columns[STRATA_COLUMN (StrataFaultRow, member)][row])

G_STATIC_ASSERT (STRATA_COLUMN (StrataHeapRow, core) == STRATA_COLUMN (StrataFaultRow, core));

static inline void
set_common (StrataEventBatch *batch, guint row)
{
  StrataChunkBuilder *builder = batch->builder;

  strata_chunk_builder_set (builder, STRATA_FIELD_TIME, HEAP (time, row) - batch->reader->run.time);
  strata_chunk_builder_set (builder, STRATA_FIELD_DURATION, 0);
  strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, batch->run.entry->thread);
  strata_chunk_builder_set (builder, STRATA_FIELD_STACK, batch->stacks[row]);
  strata_chunk_builder_set (builder, STRATA_FIELD_CPU, (guint16) HEAP (core, row));
}

static void
decode_heap (StrataEventBatch *batch)
{
  StrataChunkBuilder *builder = batch->builder;

  if (!strata_profile_measures (batch->reader->profile, builder->process, GPOINTER_TO_UINT (batch->context)))
    return;
  for (guint row = batch->first, end = batch->end; row < end; row++)
    {
      gint64 call = HEAP (call, row), address = HEAP (address, row);
      guint64 size = HEAP (size, row);

      if (call < 0 || call > STRATA_HEAP_CALL_REALLOC
          || (call != STRATA_HEAP_CALL_FREE && address != 0
              && (size > MAX_BLOCK_SIZE || address < 0 || address > G_MAXINT64 / 2)))
        {
          batch->n_impossible++;
          continue;
        }
      set_common (batch, row);
      strata_chunk_builder_set (builder, STRATA_FIELD_TYPE, call);
      strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY,
                                call == STRATA_HEAP_CALL_FREE ? STRATA_HEAP_RELEASE
                                : address == 0                ? STRATA_HEAP_FAILURE
                                                              : STRATA_HEAP_FREED_BLOCK);
      strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, (gint64) MIN (size, MAX_BLOCK_SIZE));
      strata_chunk_builder_set (builder, STRATA_FIELD_ADDRESS, MAX (address, 0));
      strata_chunk_builder_set (builder, STRATA_FIELD_LEAKED, HEAP (is_in_place, row) ? MAX (address, 0) : 0);
      strata_chunk_builder_set (builder, STRATA_FIELD_LIFETIME, 0);
      strata_chunk_builder_next (builder);
    }
}

static void
decode_faults (StrataEventBatch *batch)
{
  for (guint row = batch->first, end = batch->end; row < end; row++)
    {
      set_common (batch, row);
      strata_chunk_builder_set (batch->builder, STRATA_FIELD_TYPE, 0);
      strata_chunk_builder_set (batch->builder, STRATA_FIELD_CATEGORY, GPOINTER_TO_UINT (batch->context));
      strata_chunk_builder_set (batch->builder, STRATA_FIELD_AMOUNT,
                                CLAMP (batch->reader->run.fault_period, 1, MAX_FAULT_PERIOD));
      strata_chunk_builder_set (batch->builder, STRATA_FIELD_ADDRESS, FAULT (address, row));
      strata_chunk_builder_next (batch->builder);
    }
}

static void
read_faults (StrataRecordingReader *self)
{
  const StrataMetric *metric = strata_profile_ensure_counter (self->profile, FAULT_METRIC);

  STRATA_FOR_EACH_IMAGE (self, image)
    strata_recording_set_measured (self, image, metric->id, TRUE);
  strata_recording_decode_events (self, STRATA_BLOCK_FAULT,
                                  strata_profile_ensure_events (self->profile, STRATA_KIND_COUNTER, FAULT_FIELDS),
                                  FAULT_FIELDS, decode_faults, GUINT_TO_POINTER (metric->first_category));
}

guint
strata_recording_read_memory_events (StrataRecordingReader *self)
{
  StrataProfile *profile = self->profile;
  guint metric = strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, "heapalloccnt")),
        first_chunk;
  StrataEvents *events;

  if ((self->run.flags & STRATA_RUN_FAULTS) && (self->run.flags & STRATA_RUN_PERF_EVENTS))
    read_faults (self);
  if (!strata_recording_is_measured (self, "heapalloccnt"))
    return G_MAXUINT;
  events = strata_profile_ensure_events (profile, STRATA_KIND_HEAP, HEAP_FIELDS);
  first_chunk = events->chunks->len;
  strata_recording_decode_events (self, STRATA_BLOCK_HEAP, events, HEAP_FIELDS, decode_heap, GUINT_TO_POINTER (metric));
  return first_chunk;
}

static int
compare_processes (gconstpointer a, gconstpointer b)
{
  const StrataChunk *first = *(StrataChunk *const *) a, *second = *(StrataChunk *const *) b;

  return (first->process > second->process) - (first->process < second->process);
}

void
strata_recording_match_heap_blocks (StrataRecordingReader *self, guint first_chunk)
{
  static const gint64 zeros[STRATA_CHUNK_SIZE];
  StrataProfile *profile = self->profile;
  const StrataEvents *events = strata_profile_find_events (profile, STRATA_KIND_HEAP);
  guint leaks = strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, "heapleakbytes"));
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  g_autoptr (GPtrArray) own = g_ptr_array_new ();

  for (guint i = first_chunk; events != NULL && i < events->chunks->len; i++)
    g_ptr_array_add (all, events->chunks->pdata[i]);
  g_ptr_array_sort (all, compare_processes);
  for (guint i = 0; i < all->len; i++)
    {
      StrataChunk *chunk = all->pdata[i];

      if (strata_profile_measures (profile, chunk->process, leaks))
        g_ptr_array_add (own, chunk);
      else
        strata_chunk_set (chunk, STRATA_FIELD_LEAKED, zeros);
      if (i + 1 < all->len && ((StrataChunk *) all->pdata[i + 1])->process == chunk->process)
        continue;
      strata_heap_blocks_match (own, strata_profile_get_process (profile, chunk->process)->end,
                                self->load->cancellable);
      g_ptr_array_set_size (own, 0);
    }
}
