#include "analysis/query/scan.h"

#include <glib/gi18n-lib.h>

/* A wait this long is cut into 1.2 million seconds. */
#define MAX_DAYS_IN_SECONDS 14

typedef struct
{
  guint n_pieces;
  guint16 rows[STRATA_CHUNK_SIZE];
  gint64 ends[STRATA_CHUNK_SIZE];
  gint64 lengths[STRATA_CHUNK_SIZE];
  guint8 has_end[STRATA_CHUNK_SIZE]; /* its event ends with it */
} PieceList;

/* The buffers for cutting a chunk's events at the edges of periods. */
typedef struct
{
  guint16 rows[STRATA_CHUNK_SIZE];
  gint64 ends[STRATA_CHUNK_SIZE];
  gint64 durations[STRATA_CHUNK_SIZE];
  gint64 threads[STRATA_CHUNK_SIZE];
  PieceList untested;
  PieceList kept;
} Cutter;

/* One worker's buffers. A column is unpacked when it is first asked for. */
struct _StrataBatchCache
{
  gint64 fields[STRATA_N_FIELDS][STRATA_CHUNK_SIZE + 8]; /* first, so that vectors lie within cache lines */
  gint64 measures[STRATA_N_MEASURES][STRATA_CHUNK_SIZE + 8];
  guint16 rows[STRATA_CHUNK_SIZE];
  StrataFields fields_ready;
  guint measures_ready;
  gboolean needs_clipping; /* some event may lie partly outside the range or the filter */
  const PieceList *pieces; /* NULL unless the events were cut at edges */
  Cutter *cutter;
};

typedef struct
{
  StrataQuery *query;
  const StrataEvents *events;
  StrataBatchFunc func;
  gpointer data;
  GCancellable *cancellable;
  StrataChunkTest wanted;
  gboolean in_order;
  gboolean gives_pieces; /* if FALSE, the pieces of an event that pass the filter are joined again */
  StrataPeriods periods;
  const StrataEdges *edges;
  GArray *chunk_indices;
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
      if (self->n_events == self->chunk->n_events && self->cache->pieces == NULL)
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

static void
clip_to_pieces (const PieceList *pieces, StrataMeasure measure, const gint64 *whole, gint64 *values)
{
  for (guint i = 0; i < pieces->n_pieces; i++)
    values[i] = measure == STRATA_MEASURE_DURATION ? pieces->lengths[i] : pieces->has_end[i] ? whole[i] : 0;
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
      if (self->cache->pieces != NULL)
        clip_to_pieces (self->cache->pieces, measure, whole, values);
      else if (self->cache->needs_clipping)
        clip_to_range (self, measure, whole, values);
      self->cache->measures_ready |= 1u << measure;
    }
  return self->cache->needs_clipping ? values : whole;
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

static StrataPieces
describe_pieces (const PieceList *list)
{
  return (StrataPieces){ list->n_pieces, list->rows, list->ends, list->lengths };
}

StrataPieces
strata_batch_get_pieces (StrataBatch *self)
{
  return self->cache->pieces != NULL ? describe_pieces (self->cache->pieces)
                                     : (StrataPieces){ self->n_events, self->rows };
}

const gint64 *
strata_batch_get_piece_ends (StrataBatch *self)
{
  return self->cache->pieces != NULL ? self->cache->pieces->ends : strata_batch_get_field (self, STRATA_FIELD_TIME);
}

void
strata_batch_find_samples (StrataBatch *self, gint64 *samples)
{
  const StrataProfile *profile = strata_query_get_profile (self->query);
  const gint64 *ends = strata_batch_get_piece_ends (self);
  const StrataSample *sample = NULL;
  guint32 index = STRATA_NONE;

  for (guint i = 0; i < self->n_events; i++)
    {
      if (sample == NULL || ends[i] <= sample->start || ends[i] > sample->end)
        {
          index = strata_profile_find_sample (profile, self->chunk->process, ends[i]);
          sample = index != STRATA_NONE ? strata_profile_get_sample (profile, index) : NULL;
        }
      samples[i] = index;
    }
}

/* The moments that a chunk's events can touch, with end included. */
static StrataRange
get_time_bounds (const StrataChunk *chunk)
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
keep_busy (const StrataChunk *chunk, StrataKind kind, StrataBatchCache *cache, guint n_rows)
{
  gint64 *values = cache->fields[STRATA_FIELD_CATEGORY];
  guint n_kept = 0;

  strata_chunk_gather (chunk, kind == STRATA_KIND_WAIT ? STRATA_FIELD_TYPE : STRATA_FIELD_CATEGORY, cache->rows, n_rows,
                       values);
  for (guint i = 0; i < n_rows; i++)
    {
      cache->rows[n_kept] = cache->rows[i];
      n_kept += !strata_activities[values[i]].is_idle;
    }
  return n_kept;
}

static guint
select_rows (const Scan *scan, const StrataChunk *chunk, const StrataFilter *filter, StrataBatchCache *cache)
{
  StrataRange range = strata_query_get_range (scan->query), bounds = get_time_bounds (chunk);
  guint n_rows = chunk->n_events;

  if (filter != NULL)
    n_rows = strata_filter_select (filter, scan->events, chunk, cache->rows);
  else
    for (guint i = 0; i < n_rows; i++)
      cache->rows[i] = i;

  cache->needs_clipping = bounds.start < range.start || bounds.end >= range.end;
  if (cache->needs_clipping)
    n_rows = keep_in_range (chunk, range, cache, n_rows);
  if ((scan->events->kind == STRATA_KIND_CLOCK || scan->events->kind == STRATA_KIND_WAIT)
      && strata_settings_get (strata_query_get_settings (scan->query), STRATA_SETTING_HIDE_IDLE))
    n_rows = keep_busy (chunk, scan->events->kind, cache, n_rows);
  return n_rows;
}

static void
deliver (const Scan *scan, StrataBatch *batch)
{
  batch->cache->fields_ready = 0;
  batch->cache->measures_ready = 0;
  if (batch->n_events > 0)
    scan->func (batch, scan->data);
}

static void
deliver_kept (const Scan *scan, StrataBatch *batch)
{
  PieceList *kept = &batch->cache->cutter->kept;

  batch->cache->pieces = kept;
  batch->cache->needs_clipping = TRUE;
  batch->rows = kept->rows;
  batch->n_events = kept->n_pieces;
  deliver (scan, batch);
  kept->n_pieces = 0;
}

static void
append_piece (PieceList *list, guint16 row, gint64 end, gint64 length, gboolean has_end)
{
  guint i = list->n_pieces++;

  list->rows[i] = row;
  list->ends[i] = end;
  list->lengths[i] = length;
  list->has_end[i] = has_end;
}

/* @filter is NULL if the events have passed it already. */
static void
test_pieces (const Scan *scan, StrataBatch *batch, const StrataFilter *filter)
{
  PieceList *untested = &batch->cache->cutter->untested, *kept = &batch->cache->cutter->kept;
  StrataPieces pieces = describe_pieces (untested);
  guint8 passed[STRATA_CHUNK_SIZE];

  if (filter != NULL)
    strata_filter_test (filter, scan->events, batch->chunk, &pieces, passed);
  for (guint i = 0; i < untested->n_pieces; i++)
    {
      gint64 length = untested->lengths[i];

      if (filter != NULL && !passed[i])
        continue;
      if (!scan->gives_pieces && kept->n_pieces > 0 && kept->rows[kept->n_pieces - 1] == untested->rows[i])
        length += kept->lengths[--kept->n_pieces];
      if (kept->n_pieces == STRATA_CHUNK_SIZE)
        deliver_kept (scan, batch);
      append_piece (kept, untested->rows[i], untested->ends[i], length, untested->has_end[i]);
    }
  untested->n_pieces = 0;
}

static gint64
find_next_edge (const Scan *scan, const StrataChunk *chunk, guint32 thread, gint64 time)
{
  gint64 edge = scan->periods != STRATA_PERIOD_OF_FILTER
                    ? strata_edges_find_next (scan->edges, scan->periods, chunk->process, time)
                    : G_MAXINT64;
  gint64 own = scan->periods & STRATA_PERIOD_OF_FILTER
                   ? strata_filter_find_edge (strata_query_get_filter (scan->query), thread, time)
                   : G_MAXINT64;

  return MIN (edge, own);
}

/* An event that ends on an edge gets a last piece of no length, since its count may belong to the next period. */
static void
cut_events (const Scan *scan, StrataBatch *batch, const StrataFilter *filter)
{
  if (batch->cache->cutter == NULL)
    batch->cache->cutter = g_new0 (Cutter, 1);

  Cutter *cutter = batch->cache->cutter;
  StrataRange range = strata_query_get_range (scan->query), period = { 0 };
  guint n_events = batch->n_events;

  memcpy (cutter->rows, batch->rows, n_events * sizeof *cutter->rows);
  strata_chunk_gather (batch->chunk, STRATA_FIELD_TIME, cutter->rows, n_events, cutter->ends);
  strata_chunk_gather (batch->chunk, STRATA_FIELD_DURATION, cutter->rows, n_events, cutter->durations);
  strata_chunk_gather (batch->chunk, STRATA_FIELD_THREAD, cutter->rows, n_events, cutter->threads);
  for (guint i = 0; i < n_events; i++)
    {
      gint64 start = MAX (cutter->ends[i] - cutter->durations[i], range.start), end = MIN (cutter->ends[i], range.end);
      gboolean has_end = cutter->ends[i] < range.end;

      if (i > 0 && cutter->threads[i] != cutter->threads[i - 1] && (scan->periods & STRATA_PERIOD_OF_FILTER))
        period = (StrataRange){ 0 };
      for (gboolean is_last = FALSE; !is_last; start = period.end)
        {
          if (start < period.start || start >= period.end)
            period = (StrataRange){ start, find_next_edge (scan, batch->chunk, cutter->threads[i], start) };
          is_last = period.end >= end + has_end;
          append_piece (&cutter->untested, cutter->rows[i], MIN (end, period.end), MIN (end, period.end) - start,
                        is_last && has_end);
          if (cutter->untested.n_pieces < STRATA_CHUNK_SIZE)
            continue;
          test_pieces (scan, batch, filter);
          if (g_cancellable_is_cancelled (scan->cancellable))
            return;
        }
    }
  test_pieces (scan, batch, filter);
  deliver_kept (scan, batch);
}

static gboolean
crosses_edge (const Scan *scan, const StrataChunk *chunk, StrataPeriods periods)
{
  StrataRange bounds = get_time_bounds (chunk);

  return periods != 0 && chunk->columns[STRATA_FIELD_DURATION].max > 0
         && ((periods & STRATA_PERIOD_OF_FILTER)
             || strata_edges_find_next (scan->edges, periods, chunk->process, bounds.start) <= bounds.end);
}

static void
scan_chunk (guint item, guint worker, gpointer data)
{
  Scan *scan = data;
  guint index = g_array_index (scan->chunk_indices, guint, item);
  g_autoptr (StrataChunk) loaded = NULL;
  const StrataChunk *chunk = strata_events_open_chunk (scan->events, index, &loaded);

  g_assert_cmpuint (worker, <, STRATA_MAX_WORKERS);
  strata_progress_advance (strata_query_get_progress (scan->query), 1);
  if (chunk == NULL)
    return;
  if (scan->caches[worker] == NULL)
    scan->caches[worker] = g_aligned_alloc0 (1, sizeof (StrataBatchCache), 64);

  StrataBatchCache *cache = scan->caches[worker];
  const StrataFilter *filter = strata_query_get_filter (scan->query);
  gboolean tests_pieces = filter != NULL && crosses_edge (scan, chunk, strata_filter_get_periods (filter));
  guint n_events = select_rows (scan, chunk, tests_pieces ? NULL : filter, cache);
  StrataBatch batch = { scan->query, scan->events, chunk, index, worker, n_events, cache->rows, cache };

  cache->pieces = NULL;
  if (crosses_edge (scan, chunk, scan->periods))
    cut_events (scan, &batch, tests_pieces ? filter : NULL);
  else
    deliver (scan, &batch);
}

static gboolean
for_each_in_order (guint n_items, StrataItemFunc func, gpointer data, GCancellable *cancellable, GError **error)
{
  for (guint item = 0; item < n_items && !g_cancellable_is_cancelled (cancellable); item++)
    func (item, 0, data);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static gboolean
check_seconds (const Scan *scan, GError **error)
{
  const gint64 limit = STRATA_SECOND * 3600 * 24 * MAX_DAYS_IN_SECONDS;
  StrataRange range = strata_query_get_range (scan->query);

  for (guint i = 0; (scan->periods & STRATA_PERIOD_SECONDS) && i < scan->events->chunks->len; i++)
    {
      const StrataChunk *outline = g_ptr_array_index (scan->events->chunks, i);

      if (MIN (outline->columns[STRATA_FIELD_DURATION].max, range.end - range.start) > limit)
        {
          g_set_error (error, STRATA_ERROR, STRATA_ERROR_LIMIT,
                       _ ("An event lasts more than %d days, which is too long to cut into seconds. Choose a shorter "
                          "time range."),
                       MAX_DAYS_IN_SECONDS);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
scan_chunks (Scan *scan, GError **error)
{
  g_autoptr (GArray) chunk_indices = scan->chunk_indices = g_array_new (FALSE, FALSE, sizeof (guint));
  const StrataEvents *events = scan->events;
  StrataFilter *filter = strata_query_get_filter (scan->query);
  StrataRange range = strata_query_get_range (scan->query);

  if (events == NULL)
    return !g_cancellable_set_error_if_cancelled (scan->cancellable, error);
  scan->periods |= filter != NULL ? strata_filter_get_periods (filter) : 0;
  scan->edges = scan->periods != 0 ? strata_edges_get (strata_query_get_profile (scan->query)) : NULL;
  if (!check_seconds (scan, error))
    return FALSE;
  for (guint i = 0; range.start < range.end && i < events->chunks->len; i++)
    {
      const StrataChunk *outline = g_ptr_array_index (events->chunks, i);
      StrataRange bounds = get_time_bounds (outline);

      if (bounds.end >= range.start && bounds.start < range.end
          && (scan->wanted == NULL || scan->wanted (outline, scan->data))
          && (filter == NULL || strata_filter_may_match (filter, events, outline)))
        g_array_append_val (chunk_indices, i);
    }

  strata_progress_expect (strata_query_get_progress (scan->query), chunk_indices->len);
  gboolean finished = (scan->in_order ? for_each_in_order : strata_parallel_for) (chunk_indices->len, scan_chunk, scan,
                                                                                  scan->cancellable, error);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    if (scan->caches[worker] != NULL)
      {
        g_free (scan->caches[worker]->cutter);
        g_aligned_free (scan->caches[worker]);
      }
  return finished;
}

gboolean
strata_scan (StrataQuery *query, const StrataEvents *events, StrataChunkTest wanted, StrataBatchFunc func,
             gpointer data, GCancellable *cancellable, GError **error)
{
  return scan_chunks (&(Scan){ query, events, func, data, cancellable, wanted }, error);
}

gboolean
strata_scan_pieces (StrataQuery *query, const StrataEvents *events, StrataPeriods periods, StrataChunkTest wanted,
                    StrataBatchFunc func, gpointer data, GCancellable *cancellable, GError **error)
{
  return scan_chunks (
      &(Scan){ query, events, func, data, cancellable, wanted, .gives_pieces = TRUE, .periods = periods }, error);
}

gboolean
strata_scan_in_order (StrataQuery *query, const StrataEvents *events, StrataBatchFunc func, gpointer data,
                      GCancellable *cancellable, GError **error)
{
  return scan_chunks (&(Scan){ query, events, func, data, cancellable, .in_order = TRUE }, error);
}

gboolean
strata_scan_pieces_in_order (StrataQuery *query, const StrataEvents *events, StrataBatchFunc func, gpointer data,
                             GCancellable *cancellable, GError **error)
{
  return scan_chunks (&(Scan){ query, events, func, data, cancellable, .in_order = TRUE, .gives_pieces = TRUE }, error);
}
