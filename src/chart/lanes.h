/* The lanes of a timeline: one for each thread, CPU or process that has events which pass the filter. A lane has a
 * track for each kind of event, and under each perhaps a track of their stacks. Any thread may use it. */
#pragma once

#include "analysis/query/scan.h"
#include "analysis/stacks/paths.h"

typedef enum
{
  STRATA_LANES_BY_THREAD,
  STRATA_LANES_BY_CPU,
  STRATA_LANES_BY_PROCESS,
} StrataLaneGrouping;

#define STRATA_TRACKS_PER_LANE (2 * STRATA_N_KINDS)
#define STRATA_TRACK(lane, kind, is_stack) ((lane) *STRATA_TRACKS_PER_LANE + 2 * (kind) + (is_stack))
#define STRATA_TRACK_LANE(track) ((track) / STRATA_TRACKS_PER_LANE)
#define STRATA_TRACK_KIND(track) ((StrataKind) ((track) % STRATA_TRACKS_PER_LANE / 2))
#define STRATA_TRACK_IS_STACK(track) ((track) % 2 != 0)

typedef struct
{
  guint32 id;      /* of its thread, CPU or process */
  guint32 process; /* STRATA_NONE for a CPU */
  StrataKinds kinds;
  guint capacity; /* the most threads that it holds at once */
} StrataLane;

typedef struct
{
  StrataQuery *query;
  StrataLaneGrouping grouping;
  StrataField field; /* that decides an event's lane */
  guint32 n_values;
  guint32 *lane_of; /* by the field's value; STRATA_NONE for no lane */
  GArray *lanes;    /* StrataLane */
  const StrataEvents *events[STRATA_N_KINDS];
  guint32 categories[STRATA_N_KINDS]; /* a bit for each that occurs */
  gint64 longest_tick;

  /* The rest is set only if functions are shown. */
  StrataKinds function_kinds; /* those that are colored by function */
  guint stack_depth;
  gboolean stack_from_root;
  StrataPaths *paths;
  guint32 *function_of_stack;
  guint32 *node_of_stack; /* the innermost node that is drawn */
} StrataLanes;

StrataLanes *strata_lanes_new (StrataQuery *query, GCancellable *cancellable, GError **error);
void strata_lanes_free (StrataLanes *self);

static inline const StrataLane *
strata_lanes_get (const StrataLanes *self, guint32 lane)
{
  return &g_array_index (self->lanes, StrataLane, lane);
}

char *strata_lanes_dup_label (const StrataLanes *self, guint32 lane);
char *strata_lanes_dup_filter (const StrataLanes *self, guint32 lane);
/* The nearest node at or above @node that is a call rather than a loop or a line; else the root. */
guint32 strata_lanes_get_call (const StrataLanes *self, guint32 node);

/* One batch of events as the lanes draw them. A clock tick covers the time that it stands for. */
typedef struct
{
  StrataBatch *batch;
  const gint64 *ends;
  gint64 starts[STRATA_CHUNK_SIZE];
  guint32 lanes[STRATA_CHUNK_SIZE]; /* STRATA_NONE for an event that is not among those asked for */
} StrataLaneBatch;

typedef void (*StrataLaneFunc) (const StrataLaneBatch *batch, gpointer data);

/* Goes through at least the events of @kind that touch @time, in @n_lanes from @first_lane, from several threads. */
gboolean strata_lanes_scan (const StrataLanes *self, StrataKind kind, guint32 first_lane, guint32 n_lanes,
                            StrataRange time, StrataLaneFunc func, gpointer data, GCancellable *cancellable);

typedef struct
{
  const StrataEvents *events; /* NULL if there is no such event */
  StrataEventId id;
  StrataRange time;
  guint32 track;
  guint32 stack;
} StrataLaneEvent;

/* These block. The event nearest to @time, if within @tolerance; and the one that ends next after or last before
 * @from in its track. For the latter, an event with no events stands for just its track and moment. */
StrataLaneEvent strata_lanes_find_event (const StrataLanes *self, guint32 track, gint64 time, gint64 tolerance);
StrataLaneEvent strata_lanes_step (const StrataLanes *self, const StrataLaneEvent *from, gboolean forward);
/* Where an event is drawn. Its track is STRATA_NONE if it has no lane. */
StrataLaneEvent strata_lanes_locate (const StrataLanes *self, const StrataEvents *events, StrataEventId id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLanes, strata_lanes_free)
