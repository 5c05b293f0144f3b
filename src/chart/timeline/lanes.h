/* The lanes of a timeline: one for each thread, CPU or process that has events which pass the filter. A lane has a
 * track for each kind of event, and may have a track of those events' stacks under each. Any thread may use it. */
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
  StrataField field; /* the field that decides an event's lane */
  guint32 n_values;
  guint32 *lane_of; /* by the field's value; STRATA_NONE for no lane */
  GArray *lanes;    /* StrataLane */
  const StrataEvents *events[STRATA_N_KINDS];
  guint32 categories[STRATA_N_KINDS]; /* a bit for each category that occurs */
  gint64 longest_tick;

  /* The rest is set only if functions are shown. */
  StrataKinds function_kinds; /* the kinds that are colored by function */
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

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLanes, strata_lanes_free)
