#include "chart/timeline/lane-events.h"

typedef struct
{
  const StrataLanes *lanes;
  StrataLaneFunc func;
  gpointer data;
  gboolean cuts_events; /* pass only the parts of events that the filter keeps, rather than whole events */
  gint64 least_length;
  /* Both are indexed by the value of the lanes' field, and have one more entry for any other value. */
  guint32 *wanted_lane_of;
  guint32 *n_wanted_below;
  StrataLaneBatch *batches[STRATA_MAX_WORKERS];
} LaneScan;

static gboolean
reaches_lanes (const StrataChunk *outline, gpointer data)
{
  const LaneScan *scan = data;
  const StrataPackedColumn *values = &outline->columns[scan->lanes->field];
  gint64 n_values = scan->lanes->n_values;

  if (scan->least_length > 0 && outline->columns[STRATA_FIELD_DURATION].max < scan->least_length)
    return FALSE;
  return scan->n_wanted_below[CLAMP (values->max, -1, n_values - 1) + 1]
         > scan->n_wanted_below[CLAMP (values->min, 0, n_values)];
}

static inline guint32
find_lane (const StrataLanes *lanes, gint64 value)
{
  return (guint64) value < lanes->n_values ? lanes->lane_of[value] : STRATA_NONE;
}

/* A thread that is not running is on no CPU, whichever it ran on last. */
static void
drop_off_cpu_ticks (StrataLaneBatch *self)
{
  const gint64 *activities = strata_batch_get_field (self->batch, STRATA_FIELD_CATEGORY);

  for (guint i = 0; i < self->batch->n_events; i++)
    if (!strata_activity_is_on_cpu (activities[i]))
      self->lanes[i] = STRATA_NONE;
}

/* Returns whether any event is in a wanted lane. */
static gboolean
assign_lanes (const LaneScan *scan, const gint64 *values, gsize n, guint32 *restrict lanes)
{
  guint32 common_bits = STRATA_NONE;

  for (gsize i = 0; i < n; i++)
    common_bits &= lanes[i] = scan->wanted_lane_of[MIN ((guint64) values[i], scan->lanes->n_values)];
  return common_bits != STRATA_NONE;
}

STRATA_VECTORIZED static void
subtract (const gint64 *ends, const gint64 *durations, gsize n, gint64 *restrict starts)
{
  for (gsize i = 0; i < n; i++)
    starts[i] = ends[i] - durations[i];
}

static void
scan_batch (StrataBatch *batch, gpointer data)
{
  LaneScan *scan = data;
  guint n = batch->n_events;

  if (scan->batches[batch->worker] == NULL)
    scan->batches[batch->worker] = g_new (StrataLaneBatch, 1);

  StrataLaneBatch *self = scan->batches[batch->worker];
  if (!assign_lanes (scan, strata_batch_get_field (batch, scan->lanes->field), n, self->lanes))
    return;
  self->batch = batch;

  StrataPieces pieces = scan->cuts_events ? strata_batch_get_pieces (batch) : (StrataPieces){ 0 };
  self->ends = pieces.ends != NULL ? pieces.ends : strata_batch_get_field (batch, STRATA_FIELD_TIME);
  subtract (self->ends, pieces.ends != NULL ? pieces.lengths : strata_batch_get_field (batch, STRATA_FIELD_DURATION), n,
            self->starts);
  if (batch->events->kind == STRATA_KIND_CLOCK)
    {
      const gint64 *ticks = strata_batch_get_field (batch, STRATA_FIELD_AMOUNT);

      for (guint i = 0; i < n; i++)
        self->starts[i] -= ticks[i];
      if (scan->lanes->grouping == STRATA_LANES_BY_CPU)
        drop_off_cpu_ticks (self);
    }
  scan->func (self, scan->data);
}

static gboolean
scan_lanes (LaneScan scan, StrataKind kind, guint32 first_lane, guint32 n_lanes, StrataRange time,
            GCancellable *cancellable)
{
  const StrataLanes *self = scan.lanes;

  if (self->events[kind] == NULL)
    return TRUE;

  g_autofree guint32 *wanted_lane_of = g_new (guint32, self->n_values + 1);
  g_autofree guint32 *n_wanted_below = g_new0 (guint32, self->n_values + 1);
  gint64 margin = kind == STRATA_KIND_CLOCK ? self->longest_tick : 0;
  g_autoptr (StrataQuery) query = strata_query_clip (self->query, (StrataRange){ time.start, time.end + margin });

  scan.wanted_lane_of = wanted_lane_of;
  scan.n_wanted_below = n_wanted_below;

  for (guint32 value = 0; value < self->n_values; value++)
    {
      gboolean wanted = self->lane_of[value] - first_lane < n_lanes;

      wanted_lane_of[value] = wanted ? self->lane_of[value] : STRATA_NONE;
      n_wanted_below[value + 1] = n_wanted_below[value] + wanted;
    }
  wanted_lane_of[self->n_values] = STRATA_NONE;

  gboolean finished =
      scan.cuts_events
          ? strata_scan_pieces (query, self->events[kind], 0, reaches_lanes, scan_batch, &scan, cancellable, NULL)
          : strata_scan (query, self->events[kind], reaches_lanes, scan_batch, &scan, cancellable, NULL);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    g_free (scan.batches[worker]);
  return finished;
}

gboolean
strata_lanes_scan (const StrataLanes *self, StrataKind kind, guint32 first_lane, guint32 n_lanes, StrataRange time,
                   StrataLaneFunc func, gpointer data, GCancellable *cancellable)
{
  return strata_lanes_scan_long (self, kind, first_lane, n_lanes, time, 0, func, data, cancellable);
}

gboolean
strata_lanes_scan_long (const StrataLanes *self, StrataKind kind, guint32 first_lane, guint32 n_lanes, StrataRange time,
                        gint64 least_length, StrataLaneFunc func, gpointer data, GCancellable *cancellable)
{
  return scan_lanes ((LaneScan){ self, func, data, TRUE, least_length }, kind, first_lane, n_lanes, time, cancellable);
}

typedef struct
{
  gint64 distance;
  gint64 tie_break;
  StrataLaneEvent event;
} Candidate;

typedef struct
{
  StrataLaneEvent from;
  int direction; /* 1 is forward, -1 is backward, and 0 looks both ways */
  Candidate best[STRATA_MAX_WORKERS];
} Search;

static gboolean
is_better (const Candidate *candidate, const Candidate *best)
{
  if (best->event.events == NULL || candidate->distance != best->distance)
    return best->event.events == NULL || candidate->distance < best->distance;
  return candidate->tie_break < best->tie_break;
}

static void
search_batch (const StrataLaneBatch *self, gpointer data)
{
  Search *search = data;
  const gint64 *stacks = strata_batch_get_field (self->batch, STRATA_FIELD_STACK);
  gint64 time = search->from.time.end;

  for (guint i = 0; i < self->batch->n_events; i++)
    {
      StrataEventId id = STRATA_EVENT_ID (self->batch->chunk_index, self->batch->rows[i]);
      StrataRange span = { self->starts[i], self->ends[i] };
      Candidate candidate = { MAX (MAX (span.start - time, time - span.end), 0),
                              (gint64) id,
                              { self->batch->events, id, span, search->from.track, stacks[i] } };

      if (search->direction != 0)
        {
          candidate.distance = (span.end - time) * search->direction;
          candidate.tie_break = ((gint64) id - (gint64) search->from.id) * search->direction;
          if (candidate.distance < 0
              || (candidate.distance == 0 && search->from.events != NULL && candidate.tie_break <= 0))
            continue;
        }
      if (self->lanes[i] != STRATA_NONE && is_better (&candidate, &search->best[self->batch->worker]))
        search->best[self->batch->worker] = candidate;
    }
}

static Candidate
run_search (const StrataLanes *self, const StrataLaneEvent *from, int direction, StrataRange time)
{
  Search search = { *from, direction };
  Candidate best = { 0 };

  scan_lanes ((LaneScan){ self, search_batch, &search }, STRATA_TRACK_KIND (from->track),
              STRATA_TRACK_LANE (from->track), 1, time, NULL);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    if (search.best[worker].event.events != NULL && is_better (&search.best[worker], &best))
      best = search.best[worker];
  return best;
}

StrataLaneEvent
strata_lanes_find_event (const StrataLanes *self, guint32 track, gint64 time, gint64 tolerance)
{
  StrataLaneEvent from = { .time = { time, time }, .track = track - STRATA_TRACK_IS_STACK (track) };
  Candidate best = run_search (self, &from, 0, (StrataRange){ time - tolerance, time + tolerance + 1 });

  return best.distance <= tolerance ? best.event : (StrataLaneEvent){ 0 };
}

StrataLaneEvent
strata_lanes_step (const StrataLanes *self, const StrataLaneEvent *from, gboolean forward)
{
  gint64 time = from->time.end;
  StrataRange side = { forward ? time : STRATA_ALL_TIME.start, forward ? STRATA_ALL_TIME.end : time + 1 };

  return run_search (self, from, forward ? 1 : -1, side).event;
}

StrataLaneEvent
strata_lanes_locate (const StrataLanes *self, const StrataEvents *events, StrataEventId id)
{
  gint64 end = strata_events_get (events, id, STRATA_FIELD_TIME);
  gint64 length = strata_events_get (events, id, STRATA_FIELD_DURATION)
                  + (events->kind == STRATA_KIND_CLOCK ? strata_events_get (events, id, STRATA_FIELD_AMOUNT) : 0);
  guint32 lane = find_lane (self, strata_events_get (events, id, self->field));

  return (StrataLaneEvent){ events,
                            id,
                            { end - length, end },
                            lane != STRATA_NONE ? STRATA_TRACK (lane, events->kind, FALSE) : STRATA_NONE,
                            strata_events_get (events, id, STRATA_FIELD_STACK) };
}
