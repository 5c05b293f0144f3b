#include "readers/gprofng/source.h"

#include "readers/gprofng/piece.h"
#include "readers/gprofng/stacks.h"

#include <glib/gi18n-lib.h>

/* How far outside its process's logged life an event may lie. A process that was killed logged no end. */
#define SLACK_BEFORE STRATA_SECOND
#define SLACK_AFTER (10 * STRATA_SECOND)
#define LONGEST_UNLOGGED (366 * 24 * 3600 * STRATA_SECOND)

#define COMMON_FIELDS                                                                                                  \
  (STRATA_FIELD_BIT (STRATA_FIELD_TIME) | STRATA_FIELD_BIT (STRATA_FIELD_DURATION)                                     \
   | STRATA_FIELD_BIT (STRATA_FIELD_THREAD) | STRATA_FIELD_BIT (STRATA_FIELD_CPU)                                      \
   | STRATA_FIELD_BIT (STRATA_FIELD_STACK))

typedef struct
{
  StrataEventFile input;
  guint n_pieces;
  StrataPiece *pieces;
  StrataPieceFindings *findings;
  gint64 **threads; /* for each piece and each of its tids */
  StrataChunkBuilder *builders[STRATA_MAX_WORKERS];
} Reading;

static void
decode_piece (guint index, guint worker, gpointer data)
{
  Reading *self = data;

  if (self->builders[worker] == NULL)
    self->builders[worker] =
        strata_chunk_builder_new (NULL, self->input.experiment->process, COMMON_FIELDS | self->input.source->fields);
  strata_piece_decode (&self->pieces[index], &self->input, index, self->builders[worker], &self->findings[index]);
}

static void
renumber_threads (guint index, guint worker, gpointer data)
{
  const Reading *self = data;
  const gint64 *threads = self->threads[index];
  gint64 values[STRATA_CHUNK_SIZE];
  gboolean is_same = TRUE;

  for (guint i = 0; i < self->findings[index].tids.len; i++)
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

/* In file order, so that threads get the numbers that gprofng gives them. */
static void
gather_findings (Reading *self, StrataPacketDamage *damage)
{
  StrataExperiment *experiment = self->input.experiment;

  for (guint i = 0; i < self->n_pieces; i++)
    {
      const StrataPieceFindings *findings = &self->findings[i];

      self->threads[i] = g_new (gint64, findings->tids.len + 1);
      for (guint j = 0; j < findings->tids.len; j++)
        {
          StrataRange life = g_array_index (findings->lives, StrataRange, j);
          StrataProcess *process = strata_experiment_get_process (experiment);

          self->threads[i][j] = strata_experiment_add_thread (experiment, (gint64) findings->tids.pairs[j].a, life);
          process->end = MAX (process->end, life.end);
        }
      strata_packet_damage_add (damage, &findings->damage);
      experiment->stacks->n_events_without += findings->n_without_stack;
    }
}

static void
read_pieces (Reading *self, StrataEvents *events, StrataPacketDamage *damage)
{
  StrataExperiment *experiment = self->input.experiment;

  self->n_pieces = (self->input.file.size + STRATA_PIECE_SIZE - 1) / STRATA_PIECE_SIZE;
  self->pieces = g_new0 (StrataPiece, self->n_pieces + 1);
  self->findings = g_new0 (StrataPieceFindings, self->n_pieces + 1);
  self->threads = g_new0 (gint64 *, self->n_pieces + 1);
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
      strata_interner_clear (&self->findings[i].tids);
      g_array_unref (self->findings[i].lives);
      g_free (self->threads[i]);
    }
  for (guint i = 0; i < STRATA_MAX_WORKERS; i++)
    g_clear_pointer (&self->builders[i], strata_chunk_builder_free);
  g_free (self->pieces);
  g_free (self->findings);
  g_free (self->threads);
  g_free (self->input.context);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reading, reading_clear)

/* Says so if there is data that the log does not describe. */
static gboolean
find_layouts (StrataEventFile *self)
{
  const StrataSource *source = self->source;
  const StrataLog *log = self->experiment->log;
  const char *missing = strata_packet_layout_find (&self->layouts[0], source, log, source->types[0]);
  gboolean has_second =
      source->types[1] != 0 && strata_packet_layout_find (&self->layouts[1], source, log, source->types[1]) == NULL;
  gboolean is_declared = strata_log_get (log, source->declaration) != NULL;

  if (is_declared && (missing == NULL || has_second))
    return TRUE;
  /* A live log describes a kind of data before its first event, but perhaps after the log was read. */
  if (strata_experiment_get_file_size (self->experiment, source->file) > 0
      && strata_experiment_get_file_size (self->experiment, "log.xml") <= (gint64) log->damage.size)
    strata_experiment_warn (self->experiment, STRATA_SEVERITY_DAMAGE, STRATA_KIND_BIT (source->kind), "file-undeclared",
                            "log.xml",
                            _ ("It does not describe the records of “%s” (%s), so that file cannot be read."),
                            source->file, missing != NULL ? missing : source->declaration);
  return FALSE;
}

void
strata_source_read (const StrataSource *source, StrataExperiment *experiment)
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

  StrataFields fields = COMMON_FIELDS | source->fields | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY);
  if (experiment->stacks->java != NULL)
    fields |= STRATA_FIELD_BIT (STRATA_FIELD_EXPERT_STACK) | STRATA_FIELD_BIT (STRATA_FIELD_MACHINE_STACK);
  read_pieces (&self, strata_profile_ensure_events (experiment->profile, source->kind, fields), &damage);
  strata_packet_file_close (&self.input.file, &damage, kinds, _ (source->loss));
}

void
strata_source_mark_recorded (StrataExperiment *experiment, StrataKind kind)
{
  for (guint i = 0; i < experiment->profile->metrics->len; i++)
    if (strata_profile_get_metric (experiment->profile, i)->kind == kind)
      strata_profile_set_measured (experiment->profile, experiment->process, i, TRUE);
}
