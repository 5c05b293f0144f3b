#include "readers/gprofng/event-file.h"

#include "readers/gprofng/packet-layout.h"
#include "readers/gprofng/stacks.h"

#include <glib/gi18n-lib.h>

/* How far outside its process's logged life an event may lie. A process that was killed logged no end. */
#define SLACK_BEFORE STRATA_SECOND
#define SLACK_AFTER (10 * STRATA_SECOND)
#define LONGEST_UNLOGGED (366 * 24 * 3600 * STRATA_SECOND)

#define PIECE_SIZE (2 << 20)

/* What all the pieces of a file share. */
typedef struct
{
  const StrataSource *source;
  StrataExperiment *experiment;
  StrataPacketFile file;
  StrataPacketLayout layouts[G_N_ELEMENTS (((StrataSource *) NULL)->types)];
  StrataRange window; /* the times at which an event can lie */
  gpointer context;
} EventFile;

/* What decoding a piece found besides its events. The piece's THREAD column indexes these tids until the threads are
 * renumbered. */
typedef struct
{
  StrataInterner tids;
  GArray *lives; /* StrataRange, for each of them */
  StrataPacketDamage damage;
  guint64 n_without_stack;
} PieceSummary;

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
} CurrentThread;

static void
leave_thread (PieceSummary *summary, const CurrentThread *thread)
{
  if (thread->index != STRATA_NONE)
    g_array_index (summary->lives, StrataRange, thread->index) = thread->life;
}

static CurrentThread
enter_thread (PieceSummary *summary, gint64 tid, gint64 time)
{
  guint32 index = strata_interner_add (&summary->tids, tid, 0);

  if (index == summary->lives->len)
    g_array_append_vals (summary->lives, &(StrataRange){ time, time }, 1);
  return (CurrentThread){ tid, index, g_array_index (summary->lives, StrataRange, index) };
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
has_matching_tids (const Batch *batch, guint index)
{
  gint64 lwp;

  strata_packet_field_load (&batch->layout->lwp, &batch->packets[index], 1, &lwp, 1);
  return lwp == batch->common[STRATA_COMMON_THRID][index];
}

/* On Linux a packet has its thread's id twice, so a difference means damage. A neighbouring packet shows whether this
 * collector writes the two alike. */
static gboolean
is_thread_garbled (const Batch *batch, guint index)
{
  return !has_matching_tids (batch, index)
         && has_matching_tids (batch, index > 0 ? index - 1 : MIN (1, batch->n_packets - 1));
}

static void
decode_batch (const EventFile *file, const Batch *batch, StrataDecoder *decoder, PieceSummary *summary,
              CurrentThread *latest)
{
  const StrataRange window = file->window;
  const guint64 origin = file->experiment->recording->origin;
  const guint text_offset = batch->layout->text_offset, extent = batch->layout->extent;
  StrataChunkBuilder *builder = decoder->builder;
  CurrentThread thread = *latest;

  for (guint i = 0, n = batch->n_packets; i < n; i++)
    {
      gint64 time = (gint64) ((guint64) batch->common[STRATA_COMMON_TSTAMP][i] - origin);
      gint64 tid = batch->common[STRATA_COMMON_THRID][i];
      StrataStackSlot *stack = batch->stacks[i];
      guint size = batch->sizes[i];
      gboolean changes_thread = tid != thread.tid || thread.index == STRATA_NONE;

      decoder->time = time;
      decoder->tid = tid;
      decoder->call = stack->call;
      decoder->values = batch->own[i];
      decoder->text = (const char *) batch->packets[i] + MIN (text_offset, size);
      decoder->text_room = size - MIN (text_offset, size);
      if (G_UNLIKELY (time < window.start || time > window.end || (changes_thread && is_thread_garbled (batch, i))
                      || !file->source->decode (decoder)))
        {
          summary->damage.n_invalid++;
          continue;
        }
      if (G_UNLIKELY (changes_thread))
        {
          leave_thread (summary, &thread);
          thread = enter_thread (summary, tid, time);
        }
      thread.life.start = MIN (thread.life.start, time - builder->values[STRATA_FIELD_DURATION][builder->n_events]);
      thread.life.end = MAX (thread.life.end, time);
      if (G_UNLIKELY (!stack->is_taken))
        summary->n_without_stack += batch->common[STRATA_COMMON_FRINFO][i] != 0;
      if (G_UNLIKELY (may_hide_others (size, extent, decoder)))
        summary->damage.n_broken++;
      strata_stack_slot_mark_used (stack);
      strata_chunk_builder_set (builder, STRATA_FIELD_TIME, time);
      strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, thread.index);
      strata_chunk_builder_set (builder, STRATA_FIELD_CPU, (gint32) batch->common[STRATA_COMMON_CPUID][i]);
      strata_chunk_builder_set (builder, STRATA_FIELD_STACK, stack->value);
      strata_chunk_builder_next (builder);
    }
  *latest = thread;
}

/* Decodes one piece into chunks. This is where a load spends its time. */
static void
decode_piece (StrataPiece *self, const EventFile *file, guint index, StrataChunkBuilder *builder, PieceSummary *summary)
{
  const guint *types = file->source->types;
  StrataDecoder decoder = { file->experiment, builder, .earliest = file->window.start, .context = file->context,
                            .data = &self->data };
  g_auto (StrataPackets) packets = { 0 };
  CurrentThread thread = { .index = STRATA_NONE };
  Batch batch = { 0 };

  builder->chunks = self->chunks;
  strata_packets_init (&packets, &file->file, (guint64) index * PIECE_SIZE, (guint64) (index + 1) * PIECE_SIZE);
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
          decode_batch (file, &batch, &decoder, summary, &thread);
        }
    }
  strata_chunk_builder_flush (builder);
  leave_thread (summary, &thread);
  strata_packet_damage_add (&summary->damage, &packets.damage);
}

typedef struct
{
  EventFile input;
  guint n_pieces;
  StrataPiece *pieces;
  PieceSummary *summaries;
  gint64 **threads; /* for each piece and each of its tids */
  StrataChunkBuilder *builders[STRATA_MAX_WORKERS];
} Reading;

static void
decode_piece_in_worker (guint index, guint worker, gpointer data)
{
  Reading *self = data;

  if (self->builders[worker] == NULL)
    self->builders[worker] = strata_chunk_builder_new (NULL, self->input.experiment->process,
                                                       STRATA_COMMON_FIELDS | self->input.source->fields);
  decode_piece (&self->pieces[index], &self->input, index, self->builders[worker], &self->summaries[index]);
}

static void
renumber_threads (guint index, guint worker, gpointer data)
{
  const Reading *self = data;
  const gint64 *threads = self->threads[index];
  gint64 values[STRATA_CHUNK_SIZE];
  gboolean is_same = TRUE;

  for (guint i = 0; i < self->summaries[index].tids.len; i++)
    is_same &= threads[i] == i;
  for (guint i = 0; !is_same && i < self->pieces[index].chunks->len; i++)
    {
      StrataChunk *chunk = self->pieces[index].chunks->pdata[i];

      strata_chunk_read (chunk, STRATA_FIELD_THREAD, values);
      for (guint row = 0; row < chunk->n_events; row++)
        values[row] = threads[values[row]];
      strata_chunk_set (chunk, STRATA_FIELD_THREAD, values);
    }
}

/* Goes through the pieces in file order, so that threads get the numbers that gprofng gives them. */
static void
gather_summaries (Reading *self, StrataPacketDamage *damage)
{
  StrataExperiment *experiment = self->input.experiment;

  for (guint i = 0; i < self->n_pieces; i++)
    {
      const PieceSummary *summary = &self->summaries[i];

      self->threads[i] = g_new (gint64, summary->tids.len + 1);
      for (guint j = 0; j < summary->tids.len; j++)
        {
          StrataRange life = g_array_index (summary->lives, StrataRange, j);
          StrataProcess *process = strata_experiment_get_process (experiment);

          self->threads[i][j] = strata_experiment_add_thread (experiment, (gint64) summary->tids.pairs[j].a, life);
          process->end = MAX (process->end, life.end);
        }
      strata_packet_damage_add (damage, &summary->damage);
      experiment->stacks->n_events_without += summary->n_without_stack;
    }
}

static void
read_pieces (Reading *self, StrataEvents *events, StrataPacketDamage *damage)
{
  StrataExperiment *experiment = self->input.experiment;

  self->n_pieces = (self->input.file.size + PIECE_SIZE - 1) / PIECE_SIZE;
  self->pieces = g_new0 (StrataPiece, self->n_pieces + 1);
  self->summaries = g_new0 (PieceSummary, self->n_pieces + 1);
  self->threads = g_new0 (gint64 *, self->n_pieces + 1);
  for (guint i = 0; i < self->n_pieces; i++)
    {
      self->pieces[i].chunks = g_ptr_array_new ();
      self->summaries[i].lives = g_array_new (FALSE, FALSE, sizeof (StrataRange));
    }
  strata_parallel_for (self->n_pieces, decode_piece_in_worker, self, experiment->recording->load->cancellable, NULL);
  gather_summaries (self, damage);
  strata_parallel_for (self->n_pieces, renumber_threads, self, NULL, NULL);

  for (guint i = 0; i < self->n_pieces; i++)
    for (guint j = 0; j < self->pieces[i].chunks->len; j++)
      {
        StrataChunk *chunk = self->pieces[i].chunks->pdata[j];

        strata_stacks_resolve_chunk (experiment->stacks, chunk);
        experiment->recording->n_events[self->input.source->kind] += chunk->n_events;
        g_ptr_array_add (events->chunks, chunk);
      }
  if (self->input.source->complete != NULL)
    self->input.source->complete (experiment, self->pieces, self->n_pieces);
}

static void
reading_clear (Reading *self)
{
  for (guint i = 0; i < self->n_pieces; i++)
    {
      g_ptr_array_unref (self->pieces[i].chunks);
      strata_interner_clear (&self->summaries[i].tids);
      g_array_unref (self->summaries[i].lives);
      g_free (self->threads[i]);
    }
  for (guint i = 0; i < STRATA_MAX_WORKERS; i++)
    g_clear_pointer (&self->builders[i], strata_chunk_builder_free);
  g_free (self->pieces);
  g_free (self->summaries);
  g_free (self->threads);
  g_free (self->input.context);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reading, reading_clear)

/* Returns FALSE if the log does not describe the file, and warns if the file has data all the same. */
static gboolean
find_layouts (EventFile *self)
{
  const StrataSource *source = self->source;
  const StrataLog *log = self->experiment->log;
  const char *missing = strata_packet_layout_find (&self->layouts[0], source, log, source->types[0]);
  gboolean has_second =
      source->types[1] != 0 && strata_packet_layout_find (&self->layouts[1], source, log, source->types[1]) == NULL;
  gboolean is_declared = strata_log_get (log, source->declaration) != NULL;

  if (is_declared && (missing == NULL || has_second))
    return TRUE;
  /* A running process logs a kind of data before its first event, but may have done so after the log was read. */
  if (strata_experiment_get_file_size (self->experiment, source->file) > 0
      && strata_experiment_get_file_size (self->experiment, "log.xml") <= (gint64) log->damage.size)
    strata_experiment_warn (self->experiment, STRATA_SEVERITY_DAMAGE, STRATA_KIND_BIT (source->kind), "file-undeclared",
                            "log.xml",
                            _ ("It does not describe the records of “%s” (%s), so that file cannot be read."),
                            source->file, missing != NULL ? missing : source->declaration);
  return FALSE;
}

void
strata_event_file_read (const StrataSource *source, StrataExperiment *experiment)
{
  g_auto (Reading) self = { { source, experiment } };
  StrataKinds kinds = STRATA_KIND_BIT (source->kind);
  StrataPacketDamage damage = { 0 };
  gint64 logged = experiment->log->end;

  if (!find_layouts (&self.input)
      || !strata_packet_file_open (&self.input.file, experiment, source->file, kinds, _ (source->loss)))
    return;
  self.input.window.start = experiment->start - SLACK_BEFORE;
  self.input.window.end = experiment->start + logged
                          + (strata_experiment_is_closed (experiment) ? MAX (SLACK_AFTER, logged) : LONGEST_UNLOGGED);
  self.input.context = source->prepare (experiment);
  if (self.input.file.size > 0)
    strata_stacks_index (experiment->stacks);
  else
    strata_stacks_note_empty_file (experiment->stacks, source->file);
  experiment->recording->declared |= kinds;

  StrataFields fields = STRATA_COMMON_FIELDS | source->fields | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY);
  if (experiment->stacks->java != NULL)
    fields |= STRATA_FIELD_BIT (STRATA_FIELD_EXPERT_STACK) | STRATA_FIELD_BIT (STRATA_FIELD_MACHINE_STACK);
  read_pieces (&self, strata_profile_ensure_events (experiment->profile, source->kind, fields), &damage);
  strata_packet_file_close (&self.input.file, &damage, kinds, _ (source->loss));
}
