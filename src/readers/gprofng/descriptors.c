#include "readers/gprofng/descriptors.h"

#include "base/sort.h"
#include "readers/gprofng/fd-table.h"
#include "readers/gprofng/stdio-streams.h"

#define N_CACHED 64

typedef struct
{
  StrataExperiment *experiment;
  StrataFdTable *fd_table;
  StrataPiece *pieces;
  StrataStreams *streams;
  GHashTable *half_pipes; /* by thread: the file, plus one, of a pipe whose second end is still to come */
} Assigner;

static StrataDescriptor *
get_descriptor (const Assigner *self, guint32 descriptor)
{
  return strata_profile_get_descriptor (self->experiment->profile, descriptor);
}

static guint32
add_nameless_file (Assigner *self, const StrataFileChange *change)
{
  gpointer thread = GSIZE_TO_POINTER (change->tid);
  guint32 half = GPOINTER_TO_UINT (g_hash_table_lookup (self->half_pipes, thread));

  if ((change->flags & STRATA_CALL_PIPE) && g_hash_table_remove (self->half_pipes, thread))
    return half - 1;

  const char *kind = change->flags & STRATA_CALL_PIPE     ? "pipe"
                     : change->flags & STRATA_CALL_SOCKET ? "socket"
                                                          : "pipe or socket";
  g_autofree char *name = g_strdup_printf ("<%s #%u>", kind, ++self->experiment->recording->n_nameless);
  guint32 file = strata_profile_add_file (self->experiment->profile, name);
  if (change->flags & STRATA_CALL_PIPE)
    g_hash_table_insert (self->half_pipes, thread, GUINT_TO_POINTER (file + 1));
  return file;
}

static void
unbind (Assigner *self, gint32 fd, const StrataFileChange *change)
{
  guint32 descriptor = strata_fd_table_use (self->fd_table, fd, change->start);

  get_descriptor (self, descriptor)->closed = change->end;
  strata_fd_table_set (self->fd_table, fd, (StrataFdBinding){ change->start + 1, STRATA_NONE });
}

static guint32
open_descriptor (Assigner *self, const StrataFileChange *change, guint32 file, gboolean is_duplicate)
{
  gboolean is_open = !change->has_failed && change->fd >= 0;
  guint32 descriptor = strata_fd_table_add_descriptor (self->fd_table, file, is_open ? change->fd : -1, change->end);

  if (!is_open)
    return descriptor;
  get_descriptor (self, descriptor)->opened = change->end;
  strata_fd_table_set (self->fd_table, change->fd, (StrataFdBinding){ change->end, descriptor, is_duplicate });
  strata_streams_forget (self->streams, change->fd);
  return descriptor;
}

static guint32
apply_open (Assigner *self, const StrataFileChange *change)
{
  StrataFdTable *fd_table = self->fd_table;
  gboolean is_pipe_or_socket = (change->flags & (STRATA_CALL_PIPE | STRATA_CALL_SOCKET)) != 0;

  if (change->name != NULL)
    return open_descriptor (self, change, strata_profile_add_file (self->experiment->profile, change->name), FALSE);
  /* A source of 0 can also mean that there is none, so only the call's name shows a copy of standard input. */
  if (change->source_fd > 0 || (change->flags & STRATA_CALL_DUPLICATE))
    {
      if (change->has_failed && !strata_fd_table_knows (fd_table, change->source_fd, change->start))
        return strata_fd_table_get_other_descriptor (fd_table);

      guint32 source = strata_fd_table_use (fd_table, change->source_fd, change->start);
      return open_descriptor (self, change, get_descriptor (self, source)->file, TRUE);
    }
  if (change->has_failed)
    return strata_fd_table_get_other_descriptor (fd_table);
  if ((change->flags & STRATA_CALL_STDIO)
      || (!is_pipe_or_socket && strata_fd_table_knows (fd_table, change->fd, change->start)))
    return strata_fd_table_use (fd_table, change->fd, change->start);
  return open_descriptor (self, change, add_nameless_file (self, change), FALSE);
}

static guint32
apply_close (Assigner *self, const StrataFileChange *change)
{
  guint32 descriptor = strata_fd_table_get_other_descriptor (self->fd_table);

  if (change->fd < 0 && (!change->has_failed || (change->flags & STRATA_CALL_STDIO)))
    {
      g_autoptr (GArray) fds = strata_streams_close (self->streams, change->tid, change->start);

      if (fds->len == 1)
        descriptor = strata_fd_table_use (self->fd_table, g_array_index (fds, gint32, 0), change->start);
      for (guint i = 0; i < fds->len; i++)
        unbind (self, g_array_index (fds, gint32, i), change);
    }
  /* Programs close whole ranges of numbers that were never open. */
  else if (change->fd >= 0
           && (!change->has_failed || strata_fd_table_knows (self->fd_table, change->fd, change->start)))
    {
      descriptor = strata_fd_table_use (self->fd_table, change->fd, change->start);
      unbind (self, change->fd, change);
      strata_streams_forget (self->streams, change->fd);
    }
  return descriptor;
}

static guint32
apply (Assigner *self, const StrataFileChange *change)
{
  if (change->names_descriptor)
    {
      guint32 file = strata_profile_add_file (self->experiment->profile, change->name);
      guint32 descriptor = strata_fd_table_use_for_file (self->fd_table, change->fd, change->start, file);

      if (change->operation != STRATA_OPERATION_CLOSE)
        return descriptor;
    }
  if (change->operation == STRATA_OPERATION_CLOSE)
    return apply_close (self, change);
  if (change->operation != STRATA_OPERATION_OPEN)
    return change->name != NULL ? strata_fd_table_get_path_descriptor (
               self->fd_table, strata_profile_add_file (self->experiment->profile, change->name))
                                : strata_fd_table_get_other_descriptor (self->fd_table);

  guint32 descriptor = apply_open (self, change);
  if ((change->flags & STRATA_CALL_STDIO) && !change->has_failed && change->fd >= 0)
    strata_streams_open (self->streams, change->fd, change->tid, change->end);
  return descriptor;
}

/* A number becomes free at some time during its close, so another thread's open can get it and end first. Closes are
 * therefore ordered by their start. */
static void
apply_changes (Assigner *self, guint n_pieces)
{
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));

  for (guint i = 0; i < n_pieces; i++)
    {
      const StrataFileChanges *changes = self->pieces[i].data;

      for (guint j = 0; changes != NULL && j < changes->items->len; j++)
        {
          const StrataFileChange *change = &g_array_index (changes->items, StrataFileChange, j);
          StrataSortEntry entry = { change->operation == STRATA_OPERATION_CLOSE || change->names_descriptor
                                        ? change->start
                                        : change->end,
                                    (guint64) i << 32 | j };

          g_array_append_val (order, entry);
        }
    }
  strata_sort_entries ((StrataSortEntry *) order->data, order->len);
  for (guint i = 0; i < order->len; i++)
    {
      guint64 item = g_array_index (order, StrataSortEntry, i).item;
      const StrataFileChanges *changes = self->pieces[item >> 32].data;
      StrataFileChange *change = &g_array_index (changes->items, StrataFileChange, (guint32) item);

      change->descriptor = apply (self, change);
    }
}

typedef struct
{
  gint64 fd;
  StrataRange life;
  gint64 descriptor;
  gboolean is_assumed;
} CachedBinding;

/* Without @may_add, this changes no binding, so that threads can share the table. It then returns FALSE for a chunk
 * that uses a number with no recorded open. */
static gboolean
fill_chunk (const Assigner *self, const StrataFileChanges *changes, StrataChunk *chunk, gboolean may_add)
{
  gint64 descriptors[STRATA_CHUNK_SIZE], fds[STRATA_CHUNK_SIZE], ends[STRATA_CHUNK_SIZE], lengths[STRATA_CHUNK_SIZE];
  CachedBinding cache[N_CACHED] = { 0 };

  strata_chunk_read (chunk, STRATA_FIELD_DESCRIPTOR, descriptors);
  strata_chunk_read (chunk, STRATA_FIELD_FD, fds);
  strata_chunk_read (chunk, STRATA_FIELD_TIME, ends);
  strata_chunk_read (chunk, STRATA_FIELD_DURATION, lengths);
  for (guint row = 0; row < chunk->n_events; row++)
    {
      CachedBinding *cached = &cache[(guint64) fds[row] % N_CACHED];
      gint64 start = ends[row] - lengths[row];

      if (descriptors[row] > 0)
        {
          descriptors[row] = g_array_index (changes->items, StrataFileChange, descriptors[row] - 1).descriptor;
          continue;
        }
      if (cached->fd != fds[row] || start < cached->life.start || start >= cached->life.end)
        {
          *cached = (CachedBinding){ fds[row] };

          const StrataFdBinding *binding =
              strata_fd_table_find (self->fd_table, (gint32) fds[row], start, &cached->life);
          cached->descriptor = binding != NULL ? binding->descriptor : STRATA_NONE;
          cached->is_assumed = cached->descriptor == STRATA_NONE || binding->is_assumed;
          if (cached->is_assumed && !may_add)
            return FALSE;
          if (cached->descriptor == STRATA_NONE)
            cached->descriptor = strata_fd_table_use (self->fd_table, (gint32) fds[row], start);
        }
      descriptors[row] = cached->descriptor;
      if (G_UNLIKELY (cached->is_assumed)
          && strata_chunk_get (chunk, STRATA_FIELD_TYPE, row) % STRATA_N_IO_TYPES <= STRATA_OPERATION_WRITE)
        strata_fd_table_note_transfer (self->fd_table, cached->descriptor, ends[row]);
    }
  strata_chunk_set (chunk, STRATA_FIELD_DESCRIPTOR, descriptors);
  return TRUE;
}

typedef struct
{
  const Assigner *assigner;
  GPtrArray **unfinished; /* for each piece, its chunks */
} Filling;

static void
fill_piece (guint index, guint worker, gpointer data)
{
  const Filling *filling = data;
  const StrataPiece *piece = &filling->assigner->pieces[index];

  filling->unfinished[index] = g_ptr_array_new ();
  for (guint i = 0; i < piece->chunks->len; i++)
    if (!fill_chunk (filling->assigner, piece->data, piece->chunks->pdata[i], FALSE))
      g_ptr_array_add (filling->unfinished[index], piece->chunks->pdata[i]);
}

void
strata_descriptors_assign (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces)
{
  g_autoptr (GHashTable) half_pipes = g_hash_table_new (NULL, NULL);
  g_autoptr (StrataStreams) streams = strata_streams_new (experiment, pieces, n_pieces);
  g_autofree GPtrArray **unfinished = g_new0 (GPtrArray *, n_pieces + 1);
  Assigner self = { experiment, strata_fd_table_new (experiment), pieces, streams, half_pipes };

  experiment->fd_table = self.fd_table;
  apply_changes (&self, n_pieces);
  strata_parallel_for (n_pieces, fill_piece, &(Filling){ &self, unfinished }, NULL, NULL);
  for (guint i = 0; i < n_pieces; i++)
    {
      for (guint j = 0; j < unfinished[i]->len; j++)
        fill_chunk (&self, pieces[i].data, unfinished[i]->pdata[j], TRUE);
      g_ptr_array_unref (unfinished[i]);
    }
  strata_fd_table_number_descriptors (self.fd_table);
}
