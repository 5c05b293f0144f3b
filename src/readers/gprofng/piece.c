#include "readers/gprofng/piece.h"

#include "readers/gprofng/stacks.h"

/* Packets of one type are read a field at a time, in batches that stay in the first-level cache. */
#define BATCH_SIZE 64

typedef struct
{
  const StrataPacketLayout *layout;
  guint n_packets;
  const guint8 *packets[BATCH_SIZE];
  guint sizes[BATCH_SIZE];
  gint64 common[STRATA_N_COMMON][BATCH_SIZE];
  StrataStackSlot *stacks[BATCH_SIZE];
  gint64 own[BATCH_SIZE][STRATA_MAX_SOURCE_FIELDS];
} Batch;

/* The thread of the latest events. A block holds one thread's, as a rule. */
typedef struct
{
  gint64 tid;
  guint32 index;
  StrataRange life;
} Streak;

static void
end_streak (StrataPieceFindings *findings, const Streak *streak)
{
  if (streak->index != STRATA_NONE)
    g_array_index (findings->lives, StrataRange, streak->index) = streak->life;
}

static Streak
start_streak (StrataPieceFindings *findings, gint64 tid, gint64 time)
{
  guint32 index = strata_interner_add (&findings->tids, tid, 0);

  if (index == findings->lives->len)
    g_array_append_vals (findings->lives, &(StrataRange){ time, time }, 1);
  return (Streak){ tid, index, g_array_index (findings->lives, StrataRange, index) };
}

/* Takes the current packet, and those like it that follow in its block. */
static void
fill_batch (Batch *batch, StrataPackets *packets)
{
  StrataPackets cursor = *packets;
  guint type = packets->type, min_size = batch->layout->min_size, n = 0;

  do
    {
      batch->packets[n] = cursor.bytes;
      batch->sizes[n++] = cursor.size;
    }
  while (n < BATCH_SIZE && strata_packets_next_alike (&cursor, type, min_size));
  packets->position = cursor.position;
  batch->n_packets = n;
}

static void
load_fields (Batch *batch, const StrataStacks *stacks)
{
  const StrataPacketLayout *layout = batch->layout;

  for (guint field = 0; field < STRATA_N_COMMON; field++)
    strata_packet_field_load (&layout->common[field], batch->packets, batch->n_packets, batch->common[field], 1);
  for (guint i = 0; i < batch->n_packets; i++)
    __builtin_prefetch (strata_stacks_get_first_slot (stacks, batch->common[STRATA_COMMON_FRINFO][i]));
  for (guint field = 0; field < layout->n_own; field++)
    strata_packet_field_load (&layout->own[field], batch->packets, batch->n_packets, &batch->own[0][field],
                              STRATA_MAX_SOURCE_FIELDS);
  for (guint i = 0; i < batch->n_packets; i++)
    batch->stacks[i] = strata_stacks_find_slot (stacks, batch->common[STRATA_COMMON_FRINFO][i]);
}

/* A garbled size can end just where a later packet starts, and so hide those between. */
static inline gboolean
may_hide_others (guint size, guint extent, const StrataDecoder *decoder)
{
  return size >= 2 * extent && size >= 2 * extent + strnlen (decoder->text, decoder->text_room);
}

static gboolean
do_ids_agree (const Batch *batch, guint index)
{
  gint64 lwp;

  strata_packet_field_load (&batch->layout->lwp, &batch->packets[index], 1, &lwp, 1);
  return lwp == batch->common[STRATA_COMMON_THRID][index];
}

/* On Linux a packet names its thread twice. The neighbour shows whether this collector does. */
static gboolean
is_thread_garbled (const Batch *batch, guint index)
{
  return !do_ids_agree (batch, index) && do_ids_agree (batch, index > 0 ? index - 1 : MIN (1, batch->n_packets - 1));
}

static void
decode_batch (const StrataEventFile *file, const Batch *batch, StrataDecoder *decoder, StrataPieceFindings *findings,
              Streak *latest)
{
  const StrataRange window = file->window;
  const guint64 origin = file->experiment->recording->origin;
  const guint text_offset = batch->layout->text_offset, extent = batch->layout->extent;
  StrataChunkBuilder *builder = decoder->builder;
  Streak streak = *latest;

  for (guint i = 0, n = batch->n_packets; i < n; i++)
    {
      gint64 time = (gint64) ((guint64) batch->common[STRATA_COMMON_TSTAMP][i] - origin);
      gint64 tid = batch->common[STRATA_COMMON_THRID][i];
      StrataStackSlot *stack = batch->stacks[i];
      guint size = batch->sizes[i];
      gboolean starts_streak = tid != streak.tid || streak.index == STRATA_NONE;

      decoder->time = time;
      decoder->tid = tid;
      decoder->call = stack->call;
      decoder->values = batch->own[i];
      decoder->text = (const char *) batch->packets[i] + MIN (text_offset, size);
      decoder->text_room = size - MIN (text_offset, size);
      if (G_UNLIKELY (time < window.start || time > window.end || (starts_streak && is_thread_garbled (batch, i))
                      || !file->source->decode (decoder)))
        {
          findings->damage.n_invalid++;
          continue;
        }
      if (G_UNLIKELY (starts_streak))
        {
          end_streak (findings, &streak);
          streak = start_streak (findings, tid, time);
        }
      streak.life.start = MIN (streak.life.start, time - builder->values[STRATA_FIELD_DURATION][builder->n_events]);
      streak.life.end = MAX (streak.life.end, time);
      if (G_UNLIKELY (!stack->is_taken))
        findings->n_without_stack += batch->common[STRATA_COMMON_FRINFO][i] != 0;
      if (G_UNLIKELY (may_hide_others (size, extent, decoder)))
        findings->damage.n_broken++;
      strata_stack_slot_mark_used (stack);
      strata_chunk_builder_set (builder, STRATA_FIELD_TIME, time);
      strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, streak.index);
      strata_chunk_builder_set (builder, STRATA_FIELD_CPU, (gint32) batch->common[STRATA_COMMON_CPUID][i]);
      strata_chunk_builder_set (builder, STRATA_FIELD_STACK, stack->value);
      strata_chunk_builder_next (builder);
    }
  *latest = streak;
}

void
strata_piece_decode (StrataPiece *self, const StrataEventFile *file, guint index, StrataChunkBuilder *builder,
                     StrataPieceFindings *findings)
{
  const guint *types = file->source->types;
  StrataDecoder decoder = { file->experiment, builder, .earliest = file->window.start, .context = file->context,
                            .notes = &self->notes };
  g_auto (StrataPackets) packets = { 0 };
  Streak streak = { .index = STRATA_NONE };
  Batch batch = { 0 };

  builder->chunks = self->chunks;
  strata_packets_init (&packets, &file->file, (guint64) index * STRATA_PIECE_SIZE,
                       (guint64) (index + 1) * STRATA_PIECE_SIZE);
  while (strata_packets_next (&packets))
    {
      batch.layout = &file->layouts[packets.type != types[0]];
      if ((packets.type != types[0] && packets.type != types[1]) || batch.layout->min_size == 0)
        packets.damage.n_unknown++;
      else if (packets.size < batch.layout->min_size)
        packets.damage.n_invalid++;
      else
        {
          fill_batch (&batch, &packets);
          load_fields (&batch, file->experiment->stacks);
          decode_batch (file, &batch, &decoder, findings, &streak);
        }
    }
  strata_chunk_builder_flush (builder);
  end_streak (findings, &streak);
  strata_packet_damage_add (&findings->damage, &packets.damage);
}
