#include "readers/hpctoolkit/lazy-events.h"

StrataEvents *
hpc_ensure_lazy_events (StrataProfile *profile, StrataKind kind, StrataFields fields, StrataChunkLoader load)
{
  for (guint i = 0; i < profile->events->len; i++)
    if (((StrataEvents *) g_ptr_array_index (profile->events, i))->load == load)
      return g_ptr_array_index (profile->events, i);

  StrataEvents *events = strata_events_new (kind, fields);
  events->load = load;
  events->load_data = g_array_new (FALSE, FALSE, sizeof (HpcLazyChunk));
  events->load_destroy = (GDestroyNotify) g_array_unref;
  g_ptr_array_add (profile->events, events);
  return events;
}

StrataChunk *
hpc_add_outline (StrataEvents *events, HpcLazyChunk lazy_chunk, guint64 n_events)
{
  guint32 thread = hpc_database_get_thread (lazy_chunk.database, lazy_chunk.thread)->profile_thread;
  guint32 process = strata_profile_get_thread (lazy_chunk.database->profile, thread)->process;
  StrataChunk *outline = strata_chunk_new (process, MIN (n_events, STRATA_CHUNK_SIZE));

  outline->columns[STRATA_FIELD_THREAD] = (StrataPackedColumn){ thread, thread };
  lazy_chunk.outline = outline;
  g_ptr_array_add (events->chunks, outline);
  g_array_append_val ((GArray *) events->load_data, lazy_chunk);
  return outline;
}
