#include "readers/hpctoolkit/thread-values.h"

#include "readers/hpctoolkit/lazy-events.h"
#include "readers/hpctoolkit/summary.h"

#include <glib/gi18n-lib.h>

#define FIELDS (HPC_SUMMARY_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_THREAD))

/* A thread is read whole, and may make several chunks. They are cached here until each has been asked for. */
typedef struct
{
  GMutex lock;
  const HpcThread *thread;
  GPtrArray *chunks; /* StrataChunk, or NULL once taken */
} ThreadCache;

#define N_CACHES (2 * STRATA_MAX_WORKERS)

static void
free_chunk (gpointer chunk)
{
  if (chunk != NULL)
    strata_chunk_free (chunk);
}

static gpointer
caches_new (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  ThreadCache *thread_caches = g_new0 (ThreadCache, N_CACHES);

  for (guint i = 0; i < N_CACHES; i++)
    {
      g_mutex_init (&thread_caches[i].lock);
      thread_caches[i].chunks = g_ptr_array_new_with_free_func (free_chunk);
    }
  return thread_caches;
}

static void
caches_free (gpointer data)
{
  ThreadCache *thread_caches = data;

  for (guint i = 0; i < N_CACHES; i++)
    {
      g_mutex_clear (&thread_caches[i].lock);
      g_ptr_array_unref (thread_caches[i].chunks);
    }
  g_free (thread_caches);
}

/* A thread can have a value only where all threads together have one. */
static guint64
count_most_events (const HpcDatabase *database, const HpcThread *thread)
{
  return thread->values.path != NULL ? MIN (thread->values.count, database->summary.keys.len) : 0;
}

static void
read_thread (const HpcLazyChunk *lazy_chunk, const HpcThread *thread, GPtrArray *chunks)
{
  HpcDatabase *database = lazy_chunk->database;
  g_autoptr (StrataChunkBuilder) builder = strata_chunk_builder_new (chunks, lazy_chunk->outline->process, FIELDS);
  g_auto (HpcValueTable) value_table = { 0 };
  GError *error = NULL;
  guint64 n_events = 0;

  if (database->read_values (database, thread, &value_table, &error))
    {
      gboolean consistent = hpc_append_values (database, &value_table, builder, thread->profile_thread);

      for (guint i = 0; i < chunks->len; i++)
        n_events += ((StrataChunk *) g_ptr_array_index (chunks, i))->n_events;
      if (consistent && n_events <= count_most_events (database, thread))
        return;
      hpc_fail_damaged (thread->values.path, _ ("its values do not add up"), &error);
    }
  g_ptr_array_set_size (chunks, 0);
  hpc_database_report_damage (database, STRATA_KIND_VALUE, error);
}

static StrataChunk *
load_values (guint index, gpointer lazy_chunks)
{
  const HpcLazyChunk *lazy_chunk = &g_array_index ((GArray *) lazy_chunks, HpcLazyChunk, index);
  const HpcThread *thread = hpc_database_get_thread (lazy_chunk->database, lazy_chunk->thread);
  ThreadCache *cache = (ThreadCache *) lazy_chunk->database->thread_caches + lazy_chunk->thread % N_CACHES;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);
  GPtrArray *chunks = cache->chunks;

  if (cache->thread != thread || (lazy_chunk->number < chunks->len && chunks->pdata[lazy_chunk->number] == NULL))
    {
      g_ptr_array_set_size (chunks, 0);
      cache->thread = thread;
      read_thread (lazy_chunk, thread, chunks);
    }
  return lazy_chunk->number < chunks->len ? g_steal_pointer (&chunks->pdata[lazy_chunk->number]) : NULL;
}

void
hpc_add_thread_values (HpcDatabase *database)
{
  StrataProfile *profile = database->profile;

  g_assert_cmpuint (database->run, <, profile->runs->len);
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
  database->thread_caches =
      strata_profile_get_derived (profile, "hpctoolkit-thread-caches", caches_new, NULL, caches_free, NULL, NULL);
  for (guint32 thread = 0; thread < database->threads->len; thread++)
    {
      guint64 most = count_most_events (database, hpc_database_get_thread (database, thread));

      for (guint32 i = 0; (guint64) i * STRATA_CHUNK_SIZE < most; i++)
        hpc_add_outline (events, (HpcLazyChunk){ database, thread, i }, most - (guint64) i * STRATA_CHUNK_SIZE);
    }
}
