/* The lanes of a timeline. At first there is one for each thread or CPU that has events which pass the filter;
 * lane-arrangement.h then joins and orders them. A lane has a track for each kind of event, and may have a track of
 * those events' stacks under each. Any thread may use it.
 *
 * A job is a process as the system counts it: all its images, from the fork to the exit. Its last image stands for it.
 */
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

typedef enum
{
  STRATA_LANE_CPU,
  STRATA_LANE_THREAD, /* a main thread goes on through an exec */
  STRATA_LANE_JOB,
  STRATA_LANE_PACKED, /* jobs that ran one after another */
} StrataLaneType;

typedef struct
{
  guint32 job;
  StrataRange time;
} StrataPackedJob;

typedef struct
{
  StrataLaneType type;
  guint32 id;  /* of its CPU, thread or job; packed lanes are counted from 0 */
  guint32 job; /* STRATA_NONE for a CPU or a packed lane */
  StrataKinds kinds;
  guint capacity;               /* the most threads that it holds at once */
  gboolean has_heading;         /* it is one of several lanes under the heading of its job */
  gboolean is_collapsed;        /* it stands for such a heading and its lanes */
  guint first_packed, n_packed; /* its part of the packed jobs */
} StrataLane;

typedef struct
{
  StrataQuery *query;
  StrataLaneGrouping grouping;
  StrataField field; /* the field that decides an event's lane */
  guint32 n_values;
  guint32 *lane_of; /* by the field's value; STRATA_NONE for no lane */
  GArray *lanes;    /* StrataLane */
  guint n_pinned;   /* the first lanes */
  guint32 *job_of;  /* by process */
  GArray *packed;   /* StrataPackedJob, by lane and then by time */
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

/* A lane that stands for @job, for the four functions below. */
static inline StrataLane
strata_lane_for_job (guint32 job)
{
  return (StrataLane){ STRATA_LANE_JOB, job, job };
}

/* Whether it is a collapsed job, or a main thread that has no heading to name its job. */
gboolean strata_lanes_stands_for_job (const StrataLanes *self, const StrataLane *lane);
char *strata_lanes_dup_label (const StrataLanes *self, const StrataLane *lane);
char *strata_lanes_dup_filter (const StrataLanes *self, const StrataLane *lane);
/* Its name in StrataLaneChoices. */
char *strata_lanes_dup_key (const StrataLanes *self, const StrataLane *lane);
char *strata_lanes_dup_job_key (const StrataLanes *self, guint32 job);
/* Whether the lanes show the traces of ranks, which have neither a main thread nor samples. */
gboolean strata_lanes_are_traces (const StrataLanes *self);
/* Whether @thread is the one that its job started with. */
gboolean strata_lanes_is_main_thread (const StrataLanes *self, guint32 thread);
/* The nearest node at or above @node that is a call rather than a loop or a line; else the root. */
guint32 strata_lanes_get_call (const StrataLanes *self, guint32 node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLanes, strata_lanes_free)
