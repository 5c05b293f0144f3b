#include "readers/strata/event-batches.h"

#define BLOCKS_PER_BATCH 256

typedef struct
{
  GPtrArray *chunks;
  GArray *runs; /* StrataThreadRun */
  GArray *calls;
  GArray *counts;
  GArray *blocking_calls;
  GArray *waking_calls;
} Result;

typedef struct
{
  StrataRecordingReader *reader;
  StrataBlockKind kind;
  StrataFields fields;
  StrataRowsFunc func;
  gconstpointer context;
  guint blocks_per_batch;
  Result *results;
} Job;

static void
decode_block (const Job *job, StrataEventBatch *batch, guint n_rows, GArray *runs)
{
  const gint64 *threads = batch->columns[0], *times = batch->columns[1];
  const StrataRecordingReader *reader = job->reader;
  gboolean is_call = job->kind == STRATA_BLOCK_IO || job->kind == STRATA_BLOCK_WAIT;
  const gint64 *stacks =
      batch->columns[is_call ? STRATA_COLUMN (StrataCallRow, stack) : STRATA_COLUMN (StrataHeapRow, stack)];

  /* In a loop of their own, the look-ups miss the cache side by side. */
  for (guint row = 0; row < n_rows; row++)
    batch->stacks[row] = strata_recording_get_stack (reader, stacks[row]);
  for (guint first = 0, end; first < n_rows; first = end)
    {
      const StrataThreadEntry *entry = strata_recording_get_entry (reader, threads[first]);
      StrataRange range = { G_MAXINT64, 0 };
      gint64 time;

      for (end = first; end < n_rows && threads[end] == threads[first]
                        && (time = strata_recording_get_time (reader, times[end])) >= 0;
           end++)
        range = (StrataRange){ MIN (range.start, time), MAX (range.end, time) };
      if (entry == NULL || end == first)
        {
          end = MAX (end, first + 1);
          batch->n_impossible += end - first;
          continue;
        }
      if (batch->builder->process != entry->image->process)
        strata_chunk_builder_flush (batch->builder);
      batch->builder->process = entry->image->process;
      batch->run = (StrataThreadRun){ entry, range };
      batch->first = first;
      batch->end = end;
      job->func (batch);
      batch->run.calls_end = batch->calls->len;
      batch->run.counts_end = batch->counts->len;
      g_array_append_val (runs, batch->run);
    }
}

static void
decode_batch (guint index, guint worker, gpointer data)
{
  const Job *job = data;
  StrataRecordingReader *reader = job->reader;
  Result *result = &job->results[index];
  guint end = MIN ((index + 1) * job->blocks_per_batch, strata_blocks_count (reader->blocks, job->kind));
  g_autoptr (StrataBlockDecoder) decoder = strata_block_decoder_new ();

  *result = (Result){ g_ptr_array_new_with_free_func ((GDestroyNotify) strata_chunk_free),
                      g_array_new (FALSE, FALSE, sizeof (StrataThreadRun)),
                      g_array_new (FALSE, FALSE, sizeof (StrataStretch)),
                      g_array_new (FALSE, FALSE, sizeof (StrataCounts)),
                      g_array_new (FALSE, FALSE, sizeof (StrataBlockingCall)),
                      g_array_new (FALSE, FALSE, sizeof (StrataWakingCall)) };

  g_autoptr (StrataChunkBuilder) builder = strata_chunk_builder_new (result->chunks, 0, job->fields);
  StrataEventBatch batch = { reader,
                             builder,
                             .context = job->context,
                             .calls = result->calls,
                             .counts = result->counts,
                             result->blocking_calls,
                             result->waking_calls };
  for (guint column = 0; column < STRATA_MAX_BLOCK_COLUMNS; column++)
    batch.columns[column] = strata_block_decoder_get_column (decoder, column);
  for (guint block = index * job->blocks_per_batch;
       block < end && !g_cancellable_is_cancelled (reader->load->cancellable); block++)
    decode_block (job, &batch, strata_blocks_decode (reader->blocks, job->kind, block, decoder), result->runs);
  strata_chunk_builder_flush (builder);
  g_atomic_int_add (&reader->n_impossible, MIN (batch.n_impossible, G_MAXUINT16));
}

static void
apply_result (StrataRecordingReader *self, Result *result, StrataEvents *events)
{
  guint n_calls = 0, n_counts = 0;

  for (guint i = 0; i < result->runs->len; i++)
    {
      const StrataThreadRun *run = &g_array_index (result->runs, StrataThreadRun, i);
      StrataThreadHistory *history = &run->entry->recorded->history;

      history->life =
          (StrataRange){ MIN (history->life.start, run->times.start), MAX (history->life.end, run->times.end) };
      for (guint way = 0; way < 2; way++)
        run->entry->image->traced_bytes[way] =
            MIN (run->entry->image->traced_bytes[way] + run->traced_bytes[way], G_MAXINT64 / 4);
      if (run->calls_end > n_calls)
        g_array_append_vals (history->calls, &g_array_index (result->calls, StrataStretch, n_calls),
                             run->calls_end - n_calls);
      if (run->counts_end > n_counts)
        g_array_append_vals (history->counts, &g_array_index (result->counts, StrataCounts, n_counts),
                             run->counts_end - n_counts);
      n_calls = run->calls_end;
      n_counts = run->counts_end;
    }
  if (events != NULL)
    g_ptr_array_extend_and_steal (events->chunks, result->chunks);
  else
    g_ptr_array_unref (result->chunks);
  g_array_append_vals (self->blocking_calls, result->blocking_calls->data, result->blocking_calls->len);
  g_array_append_vals (self->waking_calls, result->waking_calls->data, result->waking_calls->len);
  g_array_unref (result->blocking_calls);
  g_array_unref (result->waking_calls);
  g_array_unref (result->runs);
  g_array_unref (result->calls);
  g_array_unref (result->counts);
}

void
strata_recording_decode_events (StrataRecordingReader *self, StrataBlockKind kind, StrataEvents *events,
                                StrataFields fields, StrataRowsFunc func, gconstpointer context)
{
  guint n_blocks = strata_blocks_count (self->blocks, kind);
  guint blocks_per_batch = CLAMP (n_blocks / STRATA_MAX_WORKERS, 16, BLOCKS_PER_BATCH);
  guint n_batches = (n_blocks + blocks_per_batch - 1) / blocks_per_batch;
  g_autofree Result *results = g_new0 (Result, n_batches + 1);

  strata_parallel_for (n_batches, decode_batch, &(Job){ self, kind, fields, func, context, blocks_per_batch, results },
                       self->load->cancellable, NULL);
  for (guint i = 0; i < n_batches; i++)
    if (results[i].chunks != NULL)
      apply_result (self, &results[i], events);
}
