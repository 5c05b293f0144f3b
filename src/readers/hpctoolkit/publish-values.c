/* The values of each thread, read when a view asks for them. */
#include "readers/hpctoolkit/publish.h"

#include <glib/gi18n-lib.h>

#define FIELDS (HPC_SUMMARY_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_THREAD))

/* A thread is read whole, and may make several chunks. They wait here until each has been asked for. */
typedef struct
{
  GMutex lock;
  const HpcThread *thread;
  GPtrArray *chunks; /* StrataChunk, or NULL once taken */
} Shelf;

#define N_SHELVES (2 * STRATA_MAX_WORKERS)

static void
free_chunk (gpointer chunk)
{
  if (chunk != NULL)
    strata_chunk_free (chunk);
}

static gpointer
shelves_new (StrataProfile *profile, gpointer unused)
{
  Shelf *shelves = g_new0 (Shelf, N_SHELVES);

  for (guint i = 0; i < N_SHELVES; i++)
    {
      g_mutex_init (&shelves[i].lock);
      shelves[i].chunks = g_ptr_array_new_with_free_func (free_chunk);
    }
  return shelves;
}

static void
shelves_free (gpointer data)
{
  Shelf *shelves = data;

  for (guint i = 0; i < N_SHELVES; i++)
    {
      g_mutex_clear (&shelves[i].lock);
      g_ptr_array_unref (shelves[i].chunks);
    }
  g_free (shelves);
}

/* A thread has a cost only where all threads together have a value. */
static guint64
count_most_events (const HpcDatabase *database, const HpcThread *thread)
{
  return thread->values.path != NULL ? MIN (thread->values.count, database->summary.keys.len) : 0;
}

static void
read_thread (const HpcPiece *piece, const HpcThread *thread, GPtrArray *chunks)
{
  HpcDatabase *database = piece->database;
  g_autoptr (StrataChunkBuilder) builder = strata_chunk_builder_new (chunks, piece->outline->process, FIELDS);
  g_auto (HpcCosts) costs = { 0 };
  GError *error = NULL;
  guint64 n_events = 0;

  if (database->read_values (database, thread, &costs, &error))
    {
      gboolean consistent = hpc_append_values (database, &costs, builder, thread->profile_thread);

      for (guint i = 0; i < chunks->len; i++)
        n_events += ((StrataChunk *) g_ptr_array_index (chunks, i))->n_events;
      if (consistent && n_events <= count_most_events (database, thread))
        return;
      hpc_fail_damaged (thread->values.path, _ ("its values do not add up"), &error);
    }
  g_ptr_array_set_size (chunks, 0);
  hpc_database_take_damage (database, STRATA_KIND_VALUE, error);
}

static StrataChunk *
load_values (guint index, gpointer pieces)
{
  const HpcPiece *piece = &g_array_index ((GArray *) pieces, HpcPiece, index);
  const HpcThread *thread = hpc_database_get_thread (piece->database, piece->thread);
  Shelf *shelf = (Shelf *) piece->database->shelves + piece->thread % N_SHELVES;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shelf->lock);
  GPtrArray *chunks = shelf->chunks;

  if (shelf->thread != thread || (piece->piece < chunks->len && chunks->pdata[piece->piece] == NULL))
    {
      g_ptr_array_set_size (chunks, 0);
      shelf->thread = thread;
      read_thread (piece, thread, chunks);
    }
  return piece->piece < chunks->len ? g_steal_pointer (&chunks->pdata[piece->piece]) : NULL;
}

void
hpc_publish_thread_values (HpcDatabase *database)
{
  StrataProfile *profile = database->profile;

  if (database->read_values == NULL)
    {
      if (database->summary.keys.len > 0)
        strata_warnings_add (profile->warnings, STRATA_SEVERITY_NOTE, STRATA_KIND_BIT (STRATA_KIND_VALUE),
                             "no-thread-values",
                             _ ("“%s” has values only for all threads together, so it counts for nothing under a "
                                "filter on ranks or threads. “hpcprof-mpi --metric-db yes” keeps the others."),
                             database->name);
      return;
    }

  StrataEvents *events = hpc_ensure_lazy_events (profile, STRATA_KIND_VALUE, FIELDS, load_values);
  database->shelves = strata_profile_get_derived (profile, "hpctoolkit-shelves", shelves_new, NULL, shelves_free);
  for (guint32 thread = 0; thread < database->threads->len; thread++)
    {
      guint64 most = count_most_events (database, hpc_database_get_thread (database, thread));

      for (guint32 piece = 0; (guint64) piece * STRATA_CHUNK_SIZE < most; piece++)
        hpc_add_outline (events, (HpcPiece){ database, thread, piece }, most - (guint64) piece * STRATA_CHUNK_SIZE);
    }
}
