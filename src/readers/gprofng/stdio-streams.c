#include "readers/gprofng/stdio-streams.h"

#include "base/sort.h"
#include "readers/gprofng/file-changes.h"

/* Streams beyond this many open ones are not tracked, which bounds the work for each call. */
#define MAX_OPEN_STREAMS 1024

typedef struct
{
  gint32 fd;
  gint64 tid;
  gint64 last_use;
  gboolean is_suspect; /* an unidentified fclose may have closed it */
} Stream;

typedef struct
{
  gint64 start;
  gint64 last_use;
} Opening;

struct _StrataStreams
{
  GHashTable *openings; /* by number, a GArray of Opening in time order */
  GArray *open;         /* Stream */
  guint n_unidentified;
};

static Opening *
find_opening (const StrataStreams *self, gint64 fd, gint64 time)
{
  const GArray *all = g_hash_table_lookup (self->openings, GINT_TO_POINTER (fd));
  gsize n = all != NULL ? strata_count_at_most ((const gint64 *) all->data, all->len, sizeof (Opening), time) : 0;

  return n > 0 ? &g_array_index (all, Opening, n - 1) : NULL;
}

static void
add_openings (StrataStreams *self, const StrataFileChanges *changes)
{
  for (guint i = 0; changes != NULL && i < changes->items->len; i++)
    {
      const StrataFileChange *change = &g_array_index (changes->items, StrataFileChange, i);

      if (change->operation != STRATA_OPERATION_OPEN || change->has_failed)
        continue;

      GArray *all = g_hash_table_lookup (self->openings, GINT_TO_POINTER (change->fd));
      if (all == NULL)
        {
          all = g_array_new (FALSE, FALSE, sizeof (Opening));
          g_hash_table_insert (self->openings, GINT_TO_POINTER (change->fd), all);
        }
      g_array_append_vals (all, &(Opening){ change->end, change->end }, 1);
    }
}

static int
compare_openings (gconstpointer a, gconstpointer b)
{
  const Opening *first = a, *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

static void
sort_openings (gpointer fd, gpointer openings, gpointer unused)
{
  g_array_sort (openings, compare_openings);
}

static void
note_uses (StrataStreams *self, const StrataChunk *chunk, GHashTable *stdio_names)
{
  gint64 calls[STRATA_CHUNK_SIZE], fds[STRATA_CHUNK_SIZE], times[STRATA_CHUNK_SIZE], changes[STRATA_CHUNK_SIZE];

  strata_chunk_read (chunk, STRATA_FIELD_CALL, calls);
  strata_chunk_read (chunk, STRATA_FIELD_FD, fds);
  strata_chunk_read (chunk, STRATA_FIELD_TIME, times);
  strata_chunk_read (chunk, STRATA_FIELD_DESCRIPTOR, changes);
  for (guint row = 0; row < chunk->n_events; row++)
    if (changes[row] == 0 && g_hash_table_contains (stdio_names, GSIZE_TO_POINTER (calls[row])))
      {
        Opening *opening = find_opening (self, fds[row], times[row]);

        if (opening != NULL)
          opening->last_use = MAX (opening->last_use, times[row]);
      }
}

StrataStreams *
strata_streams_new (StrataExperiment *experiment, const StrataPiece *pieces, guint n_pieces)
{
  StrataStreams *self = g_new0 (StrataStreams, 1);
  g_autoptr (GHashTable) stdio_names = g_hash_table_new (NULL, NULL);

  self->openings = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  self->open = g_array_new (FALSE, FALSE, sizeof (Stream));
  if (!strata_calls_include (experiment, STRATA_CALL_STDIO))
    return self;

  for (guint i = 0; i < STRATA_N_CALLS; i++)
    if (strata_calls[i].flags & STRATA_CALL_STDIO)
      g_hash_table_add (stdio_names,
                        GUINT_TO_POINTER (strata_profile_intern_id (experiment->profile, strata_calls[i].name)));
  for (guint i = 0; i < n_pieces; i++)
    add_openings (self, pieces[i].data);
  g_hash_table_foreach (self->openings, sort_openings, NULL);
  for (guint i = 0; i < n_pieces; i++)
    for (guint j = 0; j < pieces[i].chunks->len; j++)
      note_uses (self, pieces[i].chunks->pdata[j], stdio_names);
  return self;
}

void
strata_streams_free (StrataStreams *self)
{
  g_hash_table_unref (self->openings);
  g_array_unref (self->open);
  g_free (self);
}

void
strata_streams_open (StrataStreams *self, gint32 fd, gint64 tid, gint64 time)
{
  const Opening *opening = find_opening (self, fd, time);

  strata_streams_forget (self, fd);
  if (self->open->len < MAX_OPEN_STREAMS)
    g_array_append_vals (self->open, &(Stream){ fd, tid, opening != NULL ? opening->last_use : time }, 1);
}

void
strata_streams_forget (StrataStreams *self, gint32 fd)
{
  for (guint i = 0; i < self->open->len; i++)
    if (g_array_index (self->open, Stream, i).fd == fd)
      {
        self->n_unidentified -= g_array_index (self->open, Stream, i).is_suspect && self->n_unidentified > 0;
        g_array_remove_index_fast (self->open, i);
        return;
      }
}

GArray *
strata_streams_close (StrataStreams *self, gint64 tid, gint64 time)
{
  GArray *closed = g_array_new (FALSE, FALSE, sizeof (gint32));
  Stream *streams = (Stream *) self->open->data;
  guint n_own = 0, own = 0, n_suspects = 0;

  for (guint i = 0; i < self->open->len; i++)
    if (streams[i].last_use <= time && streams[i].tid == tid)
      {
        n_own++;
        own = i;
      }
  if (n_own == 1)
    {
      g_array_append_val (closed, streams[own].fd);
      g_array_remove_index_fast (self->open, own);
      return closed;
    }

  for (guint i = 0; i < self->open->len; i++)
    {
      streams[i].is_suspect |= streams[i].last_use <= time && (n_own == 0 || streams[i].tid == tid);
      n_suspects += streams[i].is_suspect;
    }
  if (++self->n_unidentified < n_suspects)
    return closed;
  for (guint i = self->open->len; i-- > 0;)
    if (streams[i].is_suspect)
      {
        g_array_append_val (closed, streams[i].fd);
        g_array_remove_index_fast (self->open, i);
      }
  self->n_unidentified = 0;
  return closed;
}
