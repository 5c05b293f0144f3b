#include "chart/timeline/bins.h"

#include "chart/timeline/lane-events.h"

#define SUMMARY_BINS 8192
#define N_SMALL_KEYS 32
#define MAX_CACHED_CELLS (4 << 20)

/* The keys below N_SMALL_KEYS each have a bit in a guint32. */
G_STATIC_ASSERT (N_SMALL_KEYS <= 32);

struct _StrataBinCache
{
  GMutex lock;
  StrataBins *summary;
  guint8 *is_known; /* by lane */
  gsize n_cells;
};

typedef struct
{
  const StrataLanes *lanes;
  const StrataBins *bins;
  StrataCells *tracks[STRATA_MAX_WORKERS];
} Binning;

static guint
count_tracks (const StrataBins *self)
{
  return (self->n_lanes + self->lanes_per_row - 1) / self->lanes_per_row * STRATA_TRACKS_PER_LANE;
}

static StrataRange
get_time (const StrataBins *self)
{
  gint64 length = (gint64) 1 << self->shift;

  return (StrataRange){ self->first_bin * length, (self->first_bin + self->n_bins) * length };
}

static StrataBins *
bins_new (guint32 first_lane, guint32 n_lanes, guint lanes_per_row, StrataRange time, double max_bins)
{
  StrataBins *self = g_new0 (StrataBins, 1);

  *self = (StrataBins){ first_lane, n_lanes, lanes_per_row };
  while ((double) ((time.end - time.start) >> self->shift) > MAX (max_bins, 1))
    self->shift++;
  self->first_bin = time.start >> self->shift;
  self->n_bins = ((time.end - 1) >> self->shift) - self->first_bin + 1;
  self->tracks = g_new0 (StrataCells, count_tracks (self) + 1);
  return self;
}

static void
clear_tracks (StrataBins *self)
{
  for (guint i = 0; i < count_tracks (self); i++)
    strata_cells_clear (&self->tracks[i]);
}

void
strata_bins_free (StrataBins *self)
{
  clear_tracks (self);
  g_free (self->tracks);
  g_free (self);
}

const StrataCells *
strata_bins_get_track (const StrataBins *self, guint32 track)
{
  guint32 row = (STRATA_TRACK_LANE (track) - self->first_lane) / self->lanes_per_row;

  return &self->tracks[row * STRATA_TRACKS_PER_LANE + track % STRATA_TRACKS_PER_LANE];
}

/* @start and @end count from the start of the first bin. */
static inline void
add_span (StrataCells *cells, guint shift, gint64 start, gint64 end, guint32 key)
{
  for (gint64 bin = start >> shift; start < end; start = ++bin << shift)
    strata_cells_add (cells, bin, key, (double) (MIN (end, (bin + 1) << shift) - start));
}

/* The bin in which a lane's last event ended. Where events are dense, the next event lies in the same bin, and is
 * summed here without a search for its cell. */
typedef struct
{
  StrataCells *cells;
  guint32 bin;
  guint64 weights[N_SMALL_KEYS];
} OpenBin;

static void
close_bin (OpenBin *self, guint32 used_keys)
{
  for (; used_keys != 0; used_keys &= used_keys - 1)
    {
      guint key = __builtin_ctz (used_keys);

      strata_cells_add (self->cells, self->bin, key, (double) self->weights[key]);
      self->weights[key] = 0;
    }
}

/* An event's key is its value in @keys, looked up in @map unless that is NULL. */
static void
add_batch (const StrataLaneBatch *self, const StrataBins *bins, StrataCells *tracks, const gint64 *keys,
           const guint32 *map)
{
  StrataRange time = get_time (bins), open_time = { 0 };
  guint32 last_lane = STRATA_NONE, used_keys = 0;
  OpenBin open = { 0 };

  for (gsize i = 0, n = self->batch->n_events; i < n; i++)
    {
      guint32 lane = self->lanes[i], key = map != NULL ? map[keys[i]] : keys[i];
      gint64 start = self->starts[i], end = MAX (self->ends[i], start + 1);

      if (lane == last_lane && key < N_SMALL_KEYS && start >= open_time.start && end <= open_time.end)
        {
          open.weights[key] += end - start;
          used_keys |= 1U << key;
          continue;
        }
      start = MAX (start, time.start) - time.start;
      end = MIN (end, time.end) - time.start;
      if (lane == STRATA_NONE || start >= end)
        continue;
      close_bin (&open, used_keys);
      used_keys = 0;
      if (lane != last_lane)
        open.cells = &tracks[(lane - bins->first_lane) / bins->lanes_per_row * STRATA_TRACKS_PER_LANE];
      last_lane = lane;
      add_span (open.cells, bins->shift, start, end, key);
      open.bin = (end - 1) >> bins->shift;
      open_time.start = time.start + ((gint64) open.bin << bins->shift);
      open_time.end = open_time.start + ((gint64) 1 << bins->shift);
    }
  close_bin (&open, used_keys);
}

static void
bin_batch (const StrataLaneBatch *self, gpointer data)
{
  Binning *binning = data;
  const StrataLanes *lanes = binning->lanes;
  StrataBatch *batch = self->batch;
  StrataKind kind = batch->events->kind;
  gboolean by_function = (lanes->function_kinds & STRATA_KIND_BIT (kind)) != 0;

  if (binning->tracks[batch->worker] == NULL)
    binning->tracks[batch->worker] = g_new0 (StrataCells, count_tracks (binning->bins));

  StrataCells *tracks = binning->tracks[batch->worker];
  add_batch (self, binning->bins, tracks + STRATA_TRACK (0, kind, FALSE),
             strata_batch_get_field (batch, by_function ? STRATA_FIELD_STACK : STRATA_FIELD_CATEGORY),
             by_function ? lanes->function_of_stack : NULL);
  if (lanes->stack_depth > 0)
    add_batch (self, binning->bins, tracks + STRATA_TRACK (0, kind, TRUE),
               strata_batch_get_field (batch, STRATA_FIELD_STACK), lanes->node_of_stack);
}

static void
merge_workers_cells (guint track, guint worker, gpointer data)
{
  Binning *binning = data;

  for (guint i = 0; i < STRATA_MAX_WORKERS; i++)
    if (binning->tracks[i] != NULL)
      strata_cells_move_from (&binning->bins->tracks[track], &binning->tracks[i][track]);
  strata_cells_merge (&binning->bins->tracks[track]);
}

static gboolean
fill_from_events (StrataBins *self, const StrataLanes *lanes, GCancellable *cancellable)
{
  Binning binning = { lanes, self };
  gboolean finished = TRUE;

  for (StrataKind kind = 0; kind < STRATA_N_KINDS && finished; kind++)
    finished = strata_lanes_scan (lanes, kind, self->first_lane, self->n_lanes, get_time (self), bin_batch, &binning,
                                  cancellable);
  strata_parallel_for (count_tracks (self), merge_workers_cells, &binning, NULL, NULL);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    g_free (binning.tracks[worker]);
  return finished;
}

StrataBinCache *
strata_bin_cache_new (const StrataLanes *lanes, StrataRange time)
{
  StrataBinCache *self = g_new0 (StrataBinCache, 1);

  g_mutex_init (&self->lock);
  self->summary = bins_new (0, lanes->lanes->len, 1, time, SUMMARY_BINS);
  self->is_known = g_new0 (guint8, lanes->lanes->len + 1);
  return self;
}

void
strata_bin_cache_free (StrataBinCache *self)
{
  g_mutex_clear (&self->lock);
  strata_bins_free (self->summary);
  g_free (self->is_known);
  g_free (self);
}

/* Makes sure that the summary has the lanes from @first up to @end. */
static gboolean
summarize (StrataBinCache *self, const StrataLanes *lanes, guint32 first, guint32 end, GCancellable *cancellable)
{
  StrataBins part = *self->summary;

  if (self->n_cells > MAX_CACHED_CELLS && memchr (self->is_known + first, FALSE, end - first) != NULL)
    {
      clear_tracks (self->summary);
      memset (self->is_known, FALSE, self->summary->n_lanes);
      self->n_cells = 0;
    }
  while (first < end && self->is_known[first])
    first++;
  while (first < end && self->is_known[end - 1])
    end--;
  if (first == end)
    return TRUE;

  part.first_lane = first;
  part.n_lanes = end - first;
  part.tracks += first * STRATA_TRACKS_PER_LANE;
  clear_tracks (&part);

  gboolean finished = fill_from_events (&part, lanes, cancellable);
  memset (self->is_known + first, finished, end - first);
  for (guint i = 0; i < count_tracks (&part); i++)
    self->n_cells += part.tracks[i].n_cells;
  return finished;
}

static void
fill_from_summary (StrataBins *self, const StrataBins *summary)
{
  guint shift = self->shift - summary->shift;

  g_assert_cmpuint (self->shift, >=, summary->shift);
  for (guint track = 0; track < count_tracks (self); track++)
    {
      const StrataCells *fine = &summary->tracks[self->first_lane * STRATA_TRACKS_PER_LANE + track];

      for (const StrataCell *cell = fine->cells; cell != NULL && cell < fine->cells + fine->n_cells; cell++)
        {
          gint64 bin = ((summary->first_bin + cell->bin) >> shift) - self->first_bin;

          if (bin >= self->n_bins)
            break;
          if (bin >= 0)
            strata_cells_add (&self->tracks[track], bin, cell->key, cell->weight);
        }
      strata_cells_merge (&self->tracks[track]);
    }
}

StrataBins *
strata_bins_compute (const StrataLanes *lanes, StrataBinCache *cache, guint32 first_lane, guint32 n_lanes,
                     guint lanes_per_row, StrataRange time, double max_bins, GCancellable *cancellable)
{
  g_assert (cache == NULL || lanes_per_row == 1);

  g_autoptr (StrataBins) self = bins_new (first_lane, n_lanes, lanes_per_row, time, max_bins);

  if (cache == NULL || self->shift < cache->summary->shift)
    return fill_from_events (self, lanes, cancellable) ? g_steal_pointer (&self) : NULL;

  g_mutex_lock (&cache->lock);
  gboolean finished = summarize (cache, lanes, first_lane, first_lane + n_lanes, cancellable);
  if (finished)
    fill_from_summary (self, cache->summary);
  g_mutex_unlock (&cache->lock);
  return finished ? g_steal_pointer (&self) : NULL;
}
