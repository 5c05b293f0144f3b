#include "analysis/scan.h"

#include "analysis/filter/filter.h"

/* One worker's buffers. A column is unpacked when it is first asked for. */
struct _StrataBatchCache
{
  gint64 fields[STRATA_N_FIELDS][STRATA_CHUNK_SIZE + 8]; /* first, so that vectors lie within cache lines */
  gint64 measures[STRATA_N_MEASURES][STRATA_CHUNK_SIZE + 8];
  guint16 rows[STRATA_CHUNK_SIZE];
  StrataFields fields_ready;
  guint measures_ready;
  gboolean straddles; /* some event may reach outside the range */
};

typedef struct
{
  StrataQuery *query;
  const StrataEvents *events;
  GArray *chunk_indices;
  StrataBatchFunc func;
  gpointer data;
  StrataBatchCache *caches[STRATA_MAX_WORKERS];
} Scan;

const gint64 *
strata_batch_get_field (StrataBatch *self, StrataField field)
{
  if (field == STRATA_FIELD_STACK)
    field = strata_stack_field (strata_query_get_profile (self->query), strata_query_get_settings (self->query),
                                self->chunk->process);

  gint64 *values = self->cache->fields[field];
  if (!(self->cache->fields_ready & STRATA_FIELD_BIT (field)))
    {
      if (self->n_events == self->chunk->n_events)
        strata_chunk_read (self->chunk, field, values);
      else
        strata_chunk_gather (self->chunk, field, self->rows, self->n_events, values);
      self->cache->fields_ready |= STRATA_FIELD_BIT (field);
    }
  return values;
}

static void
clip_to_range (StrataBatch *self, StrataMeasure measure, const gint64 *whole, gint64 *values)
{
  StrataRange range = strata_query_get_range (self->query);
  const gint64 *ends = strata_batch_get_field (self, STRATA_FIELD_TIME);

  if (measure == STRATA_MEASURE_DURATION)
    for (guint i = 0; i < self->n_events; i++)
      values[i] = MAX (0, MIN (ends[i], range.end) - MAX (ends[i] - whole[i], range.start));
  else
    for (guint i = 0; i < self->n_events; i++)
      values[i] = ends[i] >= range.start && ends[i] < range.end ? whole[i] : 0;
}

static const gint64 *
get_simple_measure (StrataBatch *self, StrataMeasure measure)
{
  static const StrataField sources[STRATA_N_MEASURES] = {
    [STRATA_MEASURE_DURATION] = STRATA_FIELD_DURATION,
    [STRATA_MEASURE_AMOUNT] = STRATA_FIELD_AMOUNT,
    [STRATA_MEASURE_LEAKED] = STRATA_FIELD_LEAKED,
  };
  gint64 *values = self->cache->measures[measure];
  const gint64 *whole = measure == STRATA_MEASURE_COUNT ? values : strata_batch_get_field (self, sources[measure]);

  if (!(self->cache->measures_ready & 1u << measure))
    {
      if (measure == STRATA_MEASURE_COUNT)
        for (guint i = 0, n = self->n_events; i < n; i++)
          values[i] = 1;
      if (self->cache->straddles)
        clip_to_range (self, measure, whole, values);
      self->cache->measures_ready |= 1u << measure;
    }
  return self->cache->straddles ? values : whole;
}

const gint64 *
strata_batch_get_measure (StrataBatch *self, StrataMeasure measure)
{
  if (measure != STRATA_MEASURE_WEIGHT)
    return get_simple_measure (self, measure);

  const gint64 *amounts = get_simple_measure (self, STRATA_MEASURE_AMOUNT);
  const gint64 *durations = get_simple_measure (self, STRATA_MEASURE_DURATION);
  gint64 *values = self->cache->measures[measure];

  for (guint i = 0, n = self->n_events; i < n; i++)
    values[i] = amounts[i] + durations[i];
  return values;
}

/* The moments that a chunk's events can touch, with end included. */
static StrataRange
get_reach (const StrataChunk *chunk)
{
  const StrataPackedColumn *time = &chunk->columns[STRATA_FIELD_TIME];

  return (StrataRange){ time->min - chunk->columns[STRATA_FIELD_DURATION].max, time->max };
}

static guint
keep_in_range (const StrataChunk *chunk, StrataRange range, StrataBatchCache *cache, guint n_rows)
{
  gint64 *ends = cache->fields[STRATA_FIELD_TIME], *durations = cache->fields[STRATA_FIELD_DURATION];
  guint n_kept = 0;

  strata_chunk_gather (chunk, STRATA_FIELD_TIME, cache->rows, n_rows, ends);
  strata_chunk_gather (chunk, STRATA_FIELD_DURATION, cache->rows, n_rows, durations);
  for (guint i = 0; i < n_rows; i++)
    {
      cache->rows[n_kept] = cache->rows[i];
      n_kept += ends[i] >= range.start && ends[i] - durations[i] < range.end;
    }
  return n_kept;
}

static guint
keep_busy (const StrataChunk *chunk, StrataBatchCache *cache, guint n_rows)
{
  gint64 *activities = cache->fields[STRATA_FIELD_CATEGORY];
  guint n_kept = 0;

  strata_chunk_gather (chunk, STRATA_FIELD_CATEGORY, cache->rows, n_rows, activities);
  for (guint i = 0; i < n_rows; i++)
    {
      cache->rows[n_kept] = cache->rows[i];
      n_kept += !strata_activities[activities[i]].idle;
    }
  return n_kept;
}

static guint
select_rows (const Scan *scan, const StrataChunk *chunk, StrataBatchCache *cache)
{
  StrataFilter *filter = strata_query_get_filter (scan->query);
  StrataRange range = strata_query_get_range (scan->query), reach = get_reach (chunk);
  guint n_rows = chunk->n_events;

  if (filter != NULL)
    n_rows = strata_filter_select (filter, scan->events, chunk, cache->rows);
  else
    for (guint i = 0; i < n_rows; i++)
      cache->rows[i] = i;

  cache->straddles = reach.start < range.start || reach.end >= range.end;
  if (cache->straddles)
    n_rows = keep_in_range (chunk, range, cache, n_rows);
  if (scan->events->kind == STRATA_KIND_CLOCK
      && strata_settings_get (strata_query_get_settings (scan->query), STRATA_SETTING_HIDE_IDLE))
    n_rows = keep_busy (chunk, cache, n_rows);
  return n_rows;
}

static void
scan_chunk (guint item, guint worker, gpointer data)
{
  Scan *scan = data;
  guint index = g_array_index (scan->chunk_indices, guint, item);
  g_autoptr (StrataChunk) loaded = NULL;
  const StrataChunk *chunk = strata_events_open_chunk (scan->events, index, &loaded);

  strata_progress_advance (strata_query_get_progress (scan->query), 1);
  if (chunk == NULL)
    return;
  if (scan->caches[worker] == NULL)
    scan->caches[worker] = g_aligned_alloc0 (1, sizeof (StrataBatchCache), 64);

  StrataBatchCache *cache = scan->caches[worker];
  StrataBatch batch = { scan->query, scan->events, chunk, index, worker, select_rows (scan, chunk, cache),
                        cache->rows, cache };

  cache->fields_ready = 0;
  cache->measures_ready = 0;
  if (batch.n_events > 0)
    scan->func (&batch, scan->data);
}

static gboolean
for_each_in_order (guint n_items, StrataItemFunc func, gpointer data, GCancellable *cancellable, GError **error)
{
  for (guint item = 0; item < n_items && !g_cancellable_is_cancelled (cancellable); item++)
    func (item, 0, data);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static gboolean
scan_chunks (StrataQuery *query, const StrataEvents *events, StrataChunkTest wanted, StrataBatchFunc func,
             gpointer data, gboolean in_order, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) chunk_indices = g_array_new (FALSE, FALSE, sizeof (guint));
  Scan scan = { query, events, chunk_indices, func, data };
  StrataFilter *filter = strata_query_get_filter (query);
  StrataRange range = strata_query_get_range (query);

  if (events == NULL)
    return !g_cancellable_set_error_if_cancelled (cancellable, error);
  for (guint i = 0; range.start < range.end && i < events->chunks->len; i++)
    {
      const StrataChunk *outline = g_ptr_array_index (events->chunks, i);
      StrataRange reach = get_reach (outline);

      if (reach.end >= range.start && reach.start < range.end && (wanted == NULL || wanted (outline, data))
          && (filter == NULL || strata_filter_may_match (filter, events, outline)))
        g_array_append_val (chunk_indices, i);
    }

  strata_progress_expect (strata_query_get_progress (query), chunk_indices->len);
  gboolean finished =
      (in_order ? for_each_in_order : strata_parallel_for) (chunk_indices->len, scan_chunk, &scan, cancellable, error);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    g_aligned_free (scan.caches[worker]);
  return finished;
}

gboolean
strata_scan (StrataQuery *query, const StrataEvents *events, StrataChunkTest wanted, StrataBatchFunc func,
             gpointer data, GCancellable *cancellable, GError **error)
{
  return scan_chunks (query, events, wanted, func, data, FALSE, cancellable, error);
}

gboolean
strata_scan_in_order (StrataQuery *query, const StrataEvents *events, StrataBatchFunc func, gpointer data,
                      GCancellable *cancellable, GError **error)
{
  return scan_chunks (query, events, NULL, func, data, TRUE, cancellable, error);
}
