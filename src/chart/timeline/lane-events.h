/* Reads the events of a timeline's lanes, in batches or one at a time. Any thread may call these. */
#pragma once

#include "chart/timeline/lanes.h"

/* One batch of events as the lanes draw them. A clock tick covers the time that it stands for. */
typedef struct
{
  StrataBatch *batch;
  const gint64 *ends;
  gint64 starts[STRATA_CHUNK_SIZE];
  guint32 lanes[STRATA_CHUNK_SIZE]; /* STRATA_NONE for an event that is not among those asked for */
} StrataLaneBatch;

typedef void (*StrataLaneFunc) (const StrataLaneBatch *batch, gpointer data);

/* Calls @func, from several threads, for the events of @kind that touch @time in the @n_lanes lanes from @first_lane.
 * It may pass other events too. */
gboolean strata_lanes_scan (const StrataLanes *self, StrataKind kind, guint32 first_lane, guint32 n_lanes,
                            StrataRange time, StrataLaneFunc func, gpointer data, GCancellable *cancellable);

/* The same, but it may leave out events that are shorter than @least_length, and is quick if all of them are. */
gboolean strata_lanes_scan_long (const StrataLanes *self, StrataKind kind, guint32 first_lane, guint32 n_lanes,
                                 StrataRange time, gint64 least_length, StrataLaneFunc func, gpointer data,
                                 GCancellable *cancellable);

typedef struct
{
  const StrataEvents *events; /* NULL if there is no such event */
  StrataEventId id;
  StrataRange time;
  guint32 track;
  guint32 stack;
} StrataLaneEvent;

/* Both of these block. The first returns the event nearest to @time, if that is within @tolerance. The second returns
 * the event in the track of @from that ends next after it, or last before it. If from->events is NULL, @from is just a
 * track and a time. */
StrataLaneEvent strata_lanes_find_event (const StrataLanes *self, guint32 track, gint64 time, gint64 tolerance);
StrataLaneEvent strata_lanes_step (const StrataLanes *self, const StrataLaneEvent *from, gboolean forward);
/* Returns where an event is drawn. The track is STRATA_NONE if the event has no lane. */
StrataLaneEvent strata_lanes_locate (const StrataLanes *self, const StrataEvents *events, StrataEventId id);
