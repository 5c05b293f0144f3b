#include "readers/hpctoolkit/traces.h"

#include "readers/hpctoolkit/lazy-events.h"

#include <glib/gi18n-lib.h>

#define FIELDS                                                                                                         \
  (STRATA_FIELD_BIT (STRATA_FIELD_TIME) | STRATA_FIELD_BIT (STRATA_FIELD_DURATION)                                     \
   | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY) | STRATA_FIELD_BIT (STRATA_FIELD_STACK)                                  \
   | STRATA_FIELD_BIT (STRATA_FIELD_THREAD))

/* Three years. */
#define LONGEST_RUN 1e17

/* Returns -1 for a time outside the run. */
static gint64
get_time (const HpcDatabase *database, const HpcThread *thread, const guint8 *record)
{
  guint64 ticks = (database->big_endian_traces ? hpc_be64 (record) : hpc_le64 (record)) & thread->time_mask;
  double ns = (double) (ticks - database->first_time) * database->ns_per_tick;

  return ticks >= database->first_time && ticks <= database->last_time && ns < LONGEST_RUN ? (gint64) ns : -1;
}

static guint32
get_context (const HpcDatabase *database, const guint8 *record)
{
  guint32 id = database->big_endian_traces ? hpc_be32 (record + 8) : hpc_le32 (record + 8);

  if (database->trace_ids == NULL)
    return hpc_database_find_context (database, id);
  return GPOINTER_TO_UINT (g_hash_table_lookup (database->trace_ids, GUINT_TO_POINTER (id))) - 1;
}

static gboolean
fail_times (const HpcThread *thread, GError **error)
{
  return hpc_fail_damaged (thread->trace.path, _ ("a trace’s times are out of order or outside the run"), error);
}

static gboolean
read_records (const HpcLazyChunk *lazy_chunk, StrataChunkBuilder *builder, GError **error)
{
  const HpcDatabase *database = lazy_chunk->database;
  const HpcThread *thread = hpc_database_get_thread (database, lazy_chunk->thread);
  const StrataPackedColumn *bounds = &lazy_chunk->outline->columns[STRATA_FIELD_TIME];
  guint64 first = (guint64) lazy_chunk->number * STRATA_CHUNK_SIZE;
  gsize n_records = MIN (thread->trace.count - first, STRATA_CHUNK_SIZE + 1), stride = thread->trace_stride;
  g_autoptr (HpcFile) file = hpc_file_open (thread->trace.path, error);
  gboolean in_order = TRUE, in_tree = TRUE;

  if (file == NULL)
    return FALSE;
  file->readahead = 0;

  const guint8 *records = hpc_file_peek (file, thread->trace.offset + first * stride, n_records * stride);
  if (records == NULL)
    return hpc_fail_cut (file->path, error);

  gint64 start = bounds->min;
  for (gsize i = 0; i < lazy_chunk->outline->n_events; i++)
    {
      gint64 next = get_time (database, thread, records + MIN (i + 1, n_records - 1) * stride);
      gint64 end = next >= start && next <= bounds->max ? next : start;
      guint32 id = get_context (database, records + i * stride);
      const HpcContext *context = id != STRATA_NONE ? hpc_database_get_context (database, id) : NULL;

      in_order &= end == next;
      in_tree &= context != NULL;
      if (context != NULL && id != HPC_ROOT_CONTEXT && !context->idle)
        {
          strata_chunk_builder_set (builder, STRATA_FIELD_TIME, end);
          strata_chunk_builder_set (builder, STRATA_FIELD_DURATION, end - start);
          strata_chunk_builder_set (builder, STRATA_FIELD_STACK, context->stack);
          strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, thread->profile_thread);
          strata_chunk_builder_next (builder);
        }
      start = end;
    }
  if (!in_tree)
    return hpc_fail_damaged (file->path, _ ("a trace names a context that is not in the tree"), error);
  return in_order || fail_times (thread, error);
}

static StrataChunk *
load_trace (guint index, gpointer lazy_chunks)
{
  const HpcLazyChunk *lazy_chunk = &g_array_index ((GArray *) lazy_chunks, HpcLazyChunk, index);
  g_autoptr (GPtrArray) chunks = g_ptr_array_new ();
  g_autoptr (StrataChunkBuilder) builder = strata_chunk_builder_new (
      chunks, lazy_chunk->outline->process, FIELDS & ~STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY));
  GError *error = NULL;

  if (!read_records (lazy_chunk, builder, &error))
    hpc_database_report_damage (lazy_chunk->database, STRATA_KIND_TRACE, error);
  strata_chunk_builder_flush (builder);
  return chunks->len > 0 ? g_ptr_array_index (chunks, 0) : NULL;
}

static StrataEvents *
ensure_trace_events (StrataProfile *profile)
{
  StrataMetric metric = { "tracetime",       _ ("Trace Time"),        STRATA_UNIT_NS,
                          STRATA_KIND_TRACE, STRATA_MEASURE_DURATION, .recorded = TRUE };

  if (strata_profile_find_events (profile, STRATA_KIND_TRACE) == NULL)
    g_array_append_val (profile->metrics, metric);
  return hpc_ensure_lazy_events (profile, STRATA_KIND_TRACE, FIELDS, load_trace);
}

static gint64
read_time (const HpcDatabase *database, const HpcThread *thread, HpcFile *file, guint64 record)
{
  const guint8 *bytes = hpc_file_peek (file, thread->trace.offset + record * thread->trace_stride, 8);

  return bytes != NULL ? get_time (database, thread, bytes) : -1;
}

static gboolean
outline_trace (HpcDatabase *database, guint32 index, HpcFile *file, GError **error)
{
  const HpcThread *thread = hpc_database_get_thread (database, index);
  StrataThread *life = strata_profile_get_thread (database->profile, thread->profile_thread);
  StrataProcess *process = strata_profile_get_process (database->profile, life->process);
  StrataRun *run = strata_profile_get_run (database->profile, database->run);

  life->start = life->end = MAX (0, read_time (database, thread, file, 0));
  run->end = MAX (run->end, life->end);
  /* A lone record only marks the end of a thread that was never sampled. */
  if (thread->trace.count == 1)
    return TRUE;

  StrataEvents *events = ensure_trace_events (database->profile);
  for (guint64 first = 0; first < thread->trace.count; first += STRATA_CHUNK_SIZE)
    {
      gint64 end = read_time (database, thread, file, MIN (first + STRATA_CHUNK_SIZE, thread->trace.count - 1));

      if (end < life->end)
        return fail_times (thread, error);

      StrataChunk *outline = hpc_add_outline (events, (HpcLazyChunk){ database, index, first / STRATA_CHUNK_SIZE },
                                              thread->trace.count - first);
      outline->columns[STRATA_FIELD_TIME] = (StrataPackedColumn){ life->end, end };
      outline->columns[STRATA_FIELD_DURATION] = (StrataPackedColumn){ 0, end - life->end };
      life->end = end;
      process->end = MAX (process->end, end);
      run->end = MAX (run->end, end);
    }
  return TRUE;
}

/* The records that outline_trace() will read of all traces in this file. */
static void
prefetch_edges (const HpcDatabase *database, guint32 first_thread, const HpcFile *file)
{
  for (guint32 i = first_thread; i < database->threads->len; i++)
    {
      const HpcThread *thread = hpc_database_get_thread (database, i);

      if (thread->trace.count > 0 && !g_str_equal (thread->trace.path, file->path))
        return;
      for (guint64 edge = 0; thread->trace.count > 0 && edge < thread->trace.count + STRATA_CHUNK_SIZE;
           edge += STRATA_CHUNK_SIZE)
        hpc_file_prefetch (file, thread->trace.offset + MIN (edge, thread->trace.count - 1) * thread->trace_stride);
    }
}

gboolean
hpc_add_traces (HpcDatabase *database, GCancellable *cancellable, GError **error)
{
  g_autoptr (HpcFile) file = NULL;

  g_assert_cmpuint (database->run, <, database->profile->runs->len);
  for (guint32 i = 0; i < database->threads->len; i++)
    {
      const HpcThread *thread = hpc_database_get_thread (database, i);
      GError *damage = NULL;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (thread->trace.count == 0)
        continue;
      if (file == NULL || !g_str_equal (file->path, thread->trace.path))
        {
          g_clear_pointer (&file, hpc_file_close);
          file = hpc_file_open (thread->trace.path, &damage);
          if (file != NULL)
            {
              file->readahead = 0;
              prefetch_edges (database, i, file);
            }
        }
      if (file == NULL || !outline_trace (database, i, file, &damage))
        hpc_database_report_damage (database, STRATA_KIND_TRACE, damage);
    }
  return TRUE;
}
