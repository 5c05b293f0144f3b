#include "readers/gprofng/source.h"

#include "readers/gprofng/stacks.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define PIECE_SIZE (2 << 20)
#define LOOK_AHEAD 6
#define SECOND G_GINT64_CONSTANT (1000000000)
/* How far outside its process's logged life an event may lie. A process that was killed logged no end. */
#define SLACK_BEFORE SECOND
#define SLACK_AFTER (10 * SECOND)
#define LONGEST_UNLOGGED (366 * 24 * 3600 * SECOND)

#define COMMON_FIELDS                                                                                                  \
  (STRATA_FIELD_BIT (STRATA_FIELD_TIME) | STRATA_FIELD_BIT (STRATA_FIELD_DURATION)                                     \
   | STRATA_FIELD_BIT (STRATA_FIELD_THREAD) | STRATA_FIELD_BIT (STRATA_FIELD_CPU)                                      \
   | STRATA_FIELD_BIT (STRATA_FIELD_STACK))

enum
{
  TSTAMP,
  THRID,
  CPUID,
  FRINFO,
  N_COMMON
};

static const char *const common_names[N_COMMON] = { "TSTAMP", "THRID", "CPUID", "FRINFO" };

/* Gets a number of any type without a branch. A field that is not declared has an empty mask. */
typedef struct
{
  guint offset;
  guint shift;
  guint64 mask;
  guint64 sign;
} Slot;

typedef struct
{
  guint min_size; /* 0 if the type cannot be read */
  guint text_offset;
  guint extent; /* of all that is declared, without the text */
  Slot common[N_COMMON];
  Slot own[STRATA_MAX_SOURCE_FIELDS];
} Layout;

/* What a piece found besides its events. Its THREAD column indexes its own tids at first. */
typedef struct
{
  StrataInterner tids;
  GArray *lives; /* StrataRange */
  gint64 *threads;
  StrataPacketDamage damage;
  guint64 n_without_stack;
} Findings;

typedef struct
{
  const StrataSource *source;
  StrataExperiment *experiment;
  StrataPacketFile file;
  Layout layouts[G_N_ELEMENTS (((StrataSource *) NULL)->types)];
  guint n_own; /* up to the last field that is declared */
  StrataRange window;
  gpointer context;
  guint n_pieces;
  StrataPiece *pieces;
  Findings *findings;
  StrataChunkBuilder *builders[STRATA_MAX_WORKERS];
} Reading;

static gboolean
find_slot (const StrataLog *log, guint type, const char *name, Slot *slot, Layout *layout)
{
  const StrataLogField *field = strata_log_find_field (log, type, name);

  if (field == NULL || field->width == 0)
    return FALSE;

  guint n_bits = 8 * field->width;
  *slot = (Slot){ field->offset, 64 - n_bits, G_MAXUINT64 >> (64 - n_bits),
                  field->is_signed ? G_GUINT64_CONSTANT (1) << (n_bits - 1) : 0 };
  layout->min_size = MAX (layout->min_size, field->offset + field->width);
  return TRUE;
}

/* Returns the name of a field that is needed but not declared, or NULL. */
static const char *
find_layout (Reading *self, guint type, Layout *layout)
{
  const StrataSource *source = self->source;
  const StrataLog *log = self->experiment->log;
  const StrataLogField *text = source->text_field ? strata_log_find_field (log, type, source->text_field) : NULL;
  const char *missing = source->text_field != NULL && text == NULL ? source->text_field : NULL;

  for (guint i = 0; i < N_COMMON; i++)
    if (!find_slot (log, type, common_names[i], &layout->common[i], layout))
      missing = common_names[i];
  for (guint i = 0; i < STRATA_MAX_SOURCE_FIELDS && source->field_names[i] != NULL; i++)
    if (find_slot (log, type, source->field_names[i], &layout->own[i], layout))
      self->n_own = MAX (self->n_own, i + 1);
    else if (i < source->n_required)
      missing = source->field_names[i];
  for (guint i = 0; log->layouts[type] != NULL && i < log->layouts[type]->len; i++)
    {
      const StrataLogField *field = &g_array_index (log->layouts[type], StrataLogField, i);

      layout->extent = MAX (layout->extent, field->offset + field->width);
    }
  layout->text_offset = text != NULL ? text->offset : G_MAXUINT;
  layout->min_size = missing == NULL ? layout->min_size : 0;
  return missing;
}

static inline gint64
load_slot (const Slot *slot, const guint8 *packet, gboolean is_big_endian)
{
  guint64 value;

  memcpy (&value, packet + slot->offset, sizeof value);
  value = G_UNLIKELY (is_big_endian) ? GUINT64_FROM_BE (value) >> slot->shift : GUINT64_FROM_LE (value);
  return (gint64) (((value & slot->mask) ^ slot->sign) - slot->sign);
}

/* A block holds one thread's events, as a rule, so the last thread is tried first. */
static inline guint32
note_thread (Findings *findings, guint32 last, gint64 tid, StrataRange event)
{
  guint32 index = last != STRATA_NONE && findings->tids.pairs[last].a == (guint64) tid
                      ? last
                      : strata_interner_add (&findings->tids, tid, 0);

  if (index == findings->lives->len)
    g_array_append_val (findings->lives, event);

  StrataRange *life = &g_array_index (findings->lives, StrataRange, index);
  life->start = MIN (life->start, event.start);
  life->end = MAX (life->end, event.end);
  return index;
}

/* Compiled once for each byte order, because this is where a load spends its time. */
G_ALWAYS_INLINE static inline gboolean
decode_packet (const Reading *self, const Layout *layout, const StrataPackets *packets, StrataDecoder *decoder,
               Findings *findings, guint32 *thread, gboolean is_big_endian)
{
  StrataStacks *stacks = self->experiment->stacks;
  StrataChunkBuilder *builder = decoder->builder;
  const guint8 *bytes = packets->bytes;

  if (packets->size < layout->min_size)
    return FALSE;
  decoder->time = (gint64) ((guint64) load_slot (&layout->common[TSTAMP], bytes, is_big_endian)
                            - self->experiment->recording->origin);
  if (decoder->time < self->window.start || decoder->time > self->window.end)
    return FALSE;

  guint64 stack_id = load_slot (&layout->common[FRINFO], bytes, is_big_endian);
  StrataStackSlot *stack = strata_stacks_find_slot (stacks, stack_id);
  /* The packets that follow are likely to be of the same size. */
  if (packets->position + LOOK_AHEAD * packets->size <= packets->block_end)
    __builtin_prefetch (strata_stacks_get_first_slot (
        stacks, load_slot (&layout->common[FRINFO], bytes + LOOK_AHEAD * packets->size, is_big_endian)));
  decoder->tid = load_slot (&layout->common[THRID], bytes, is_big_endian);
  decoder->call = stack->call;
  decoder->text = (const char *) bytes + MIN (layout->text_offset, packets->size);
  decoder->text_room = packets->size - MIN (layout->text_offset, packets->size);
  for (guint i = 0, n = self->n_own; i < n; i++)
    decoder->values[i] = load_slot (&layout->own[i], bytes, is_big_endian);
  if (!self->source->decode (decoder))
    return FALSE;

  gint64 start = decoder->time - builder->values[STRATA_FIELD_DURATION][builder->n_events];
  *thread = note_thread (findings, *thread, decoder->tid, (StrataRange){ start, decoder->time });
  findings->n_without_stack += !stack->is_taken && stack_id != 0;
  strata_stack_slot_mark_used (stack);
  strata_chunk_builder_set (builder, STRATA_FIELD_TIME, decoder->time);
  strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, *thread);
  strata_chunk_builder_set (builder, STRATA_FIELD_CPU,
                            (gint32) load_slot (&layout->common[CPUID], bytes, is_big_endian));
  strata_chunk_builder_set (builder, STRATA_FIELD_STACK, stack->value);
  strata_chunk_builder_next (builder);
  return TRUE;
}

/* A garbled size can end just where a later packet starts, and so hide those between. */
static inline gboolean
may_hide_others (const Layout *layout, const StrataPackets *packets, const StrataDecoder *decoder)
{
  return packets->size >= 2 * layout->extent
         && packets->size >= 2 * layout->extent + strnlen (decoder->text, decoder->text_room);
}

static void
decode_piece (guint index, guint worker, gpointer data)
{
  Reading *self = data;
  const guint *types = self->source->types;
  Findings findings = self->findings[index];
  g_auto (StrataPackets) packets = { 0 };
  gboolean is_big_endian = self->experiment->log->is_big_endian;
  guint32 thread = STRATA_NONE;

  if (self->builders[worker] == NULL)
    self->builders[worker] =
        strata_chunk_builder_new (NULL, self->experiment->process, COMMON_FIELDS | self->source->fields);

  StrataDecoder decoder = { self->experiment, self->builders[worker], .earliest = self->window.start,
                            .context = self->context, .notes = &self->pieces[index].notes };
  decoder.builder->chunks = self->pieces[index].chunks;
  strata_packets_init (&packets, &self->file, (guint64) index * PIECE_SIZE, (guint64) (index + 1) * PIECE_SIZE);
  while (strata_packets_next (&packets))
    {
      const Layout *layout = &self->layouts[packets.type != types[0]];

      if ((packets.type != types[0] && packets.type != types[1]) || layout->min_size == 0)
        packets.damage.n_unknown++;
      else if (!(is_big_endian ? decode_packet (self, layout, &packets, &decoder, &findings, &thread, TRUE)
                               : decode_packet (self, layout, &packets, &decoder, &findings, &thread, FALSE)))
        packets.damage.n_invalid++;
      else if (G_UNLIKELY (may_hide_others (layout, &packets, &decoder)))
        packets.damage.n_broken++;
    }
  strata_chunk_builder_flush (decoder.builder);
  findings.damage = packets.damage;
  self->findings[index] = findings;
}

static void
renumber_threads (guint index, guint worker, gpointer data)
{
  const Reading *self = data;
  const Findings *findings = &self->findings[index];
  gint64 values[STRATA_CHUNK_SIZE];
  gboolean is_same = TRUE;

  for (guint i = 0; i < findings->tids.len; i++)
    is_same &= findings->threads[i] == i;
  for (guint i = 0; !is_same && i < self->pieces[index].chunks->len; i++)
    {
      StrataChunk *chunk = self->pieces[index].chunks->pdata[i];

      strata_chunk_read (chunk, STRATA_FIELD_THREAD, values);
      for (guint row = 0; row < chunk->n_events; row++)
        values[row] = findings->threads[values[row]];
      strata_chunk_set (chunk, STRATA_FIELD_THREAD, values);
    }
}

/* In file order, so that threads get the numbers that gprofng gives them. */
static void
gather_findings (Reading *self, StrataPacketDamage *damage)
{
  StrataExperiment *experiment = self->experiment;

  for (guint i = 0; i < self->n_pieces; i++)
    {
      Findings *findings = &self->findings[i];

      findings->threads = g_new (gint64, findings->tids.len + 1);
      for (guint j = 0; j < findings->tids.len; j++)
        {
          StrataRange life = g_array_index (findings->lives, StrataRange, j);
          StrataProcess *process = strata_experiment_get_process (experiment);

          findings->threads[j] = strata_experiment_add_thread (experiment, (gint64) findings->tids.pairs[j].a, life);
          process->end = MAX (process->end, life.end);
        }
      damage->n_broken += findings->damage.n_broken;
      damage->n_invalid += findings->damage.n_invalid;
      damage->n_unknown += findings->damage.n_unknown;
      experiment->stacks->n_events_without += findings->n_without_stack;
    }
}

static void
read_pieces (Reading *self, StrataEvents *events, StrataPacketDamage *damage)
{
  StrataExperiment *experiment = self->experiment;

  self->n_pieces = (self->file.size + PIECE_SIZE - 1) / PIECE_SIZE;
  self->pieces = g_new0 (StrataPiece, self->n_pieces + 1);
  self->findings = g_new0 (Findings, self->n_pieces + 1);
  for (guint i = 0; i < self->n_pieces; i++)
    {
      self->pieces[i].chunks = g_ptr_array_new ();
      self->findings[i].lives = g_array_new (FALSE, FALSE, sizeof (StrataRange));
    }
  strata_parallel_for (self->n_pieces, decode_piece, self, experiment->recording->load->cancellable, NULL);
  gather_findings (self, damage);
  strata_parallel_for (self->n_pieces, renumber_threads, self, NULL, NULL);

  for (guint i = 0; i < self->n_pieces; i++)
    for (guint j = 0; j < self->pieces[i].chunks->len; j++)
      {
        StrataChunk *chunk = self->pieces[i].chunks->pdata[j];

        strata_stacks_settle (experiment->stacks, chunk);
        experiment->recording->n_events[self->source->kind] += chunk->n_events;
        g_ptr_array_add (events->chunks, chunk);
      }
  if (self->source->complete != NULL)
    self->source->complete (experiment, self->pieces, self->n_pieces);
}

static void
reading_clear (Reading *self)
{
  for (guint i = 0; i < self->n_pieces; i++)
    {
      g_ptr_array_unref (self->pieces[i].chunks);
      strata_interner_clear (&self->findings[i].tids);
      g_array_unref (self->findings[i].lives);
      g_free (self->findings[i].threads);
    }
  for (guint i = 0; i < STRATA_MAX_WORKERS; i++)
    g_free (self->builders[i]);
  g_free (self->pieces);
  g_free (self->findings);
  g_free (self->context);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reading, reading_clear)

/* Says so if there is data that the log does not describe. */
static gboolean
find_layouts (Reading *self)
{
  const StrataSource *source = self->source;
  const char *missing = find_layout (self, source->types[0], &self->layouts[0]);
  gboolean has_second = source->types[1] != 0 && find_layout (self, source->types[1], &self->layouts[1]) == NULL;
  gboolean is_declared = strata_log_get (self->experiment->log, source->declaration) != NULL;
  g_autofree char *path = strata_experiment_dup_path (self->experiment, source->file);
  GStatBuf status;

  if (is_declared && (missing == NULL || has_second))
    return TRUE;
  if (g_stat (path, &status) == 0 && status.st_size > 0)
    strata_experiment_warn (self->experiment, STRATA_SEVERITY_DAMAGE, STRATA_KIND_BIT (source->kind), "file-undeclared",
                            "log.xml",
                            _ ("It does not describe the records of “%s” (%s), so that file cannot be read."),
                            source->file, missing != NULL ? missing : source->declaration);
  return FALSE;
}

void
strata_source_read (const StrataSource *source, StrataExperiment *experiment)
{
  g_auto (Reading) self = { source, experiment };
  StrataKinds kinds = STRATA_KIND_BIT (source->kind);
  StrataPacketDamage damage = { 0 };
  gint64 logged = experiment->log->end;

  if (!find_layouts (&self) || !strata_packet_file_open (&self.file, experiment, source->file, kinds, _ (source->loss)))
    return;
  self.window.start = experiment->start - SLACK_BEFORE;
  self.window.end = experiment->start + logged
                    + (strata_experiment_is_closed (experiment) ? MAX (SLACK_AFTER, logged) : LONGEST_UNLOGGED);
  self.context = source->prepare (experiment);
  if (self.file.size > 0)
    strata_stacks_index (experiment->stacks);
  else
    strata_stacks_note_empty_file (experiment->stacks, source->file);
  experiment->recording->declared |= kinds;

  StrataFields fields = COMMON_FIELDS | source->fields | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY);
  if (experiment->stacks->java != NULL)
    fields |= STRATA_FIELD_BIT (STRATA_FIELD_EXPERT_STACK) | STRATA_FIELD_BIT (STRATA_FIELD_MACHINE_STACK);
  read_pieces (&self, strata_profile_ensure_events (experiment->profile, source->kind, fields), &damage);
  strata_packet_file_close (&self.file, &damage, kinds, _ (source->loss));
}

void
strata_source_mark_recorded (StrataExperiment *experiment, StrataKind kind)
{
  for (guint i = 0; i < experiment->profile->metrics->len; i++)
    if (strata_profile_get_metric (experiment->profile, i)->kind == kind)
      strata_profile_get_metric (experiment->profile, i)->recorded = TRUE;
}
