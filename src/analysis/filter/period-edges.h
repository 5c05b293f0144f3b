/* The moments at which samples, seconds and other periods begin and end. An event that lasts across such an edge is cut
 * into pieces. */
#pragma once

#include "profile/profile.h"

typedef enum
{
  STRATA_PERIOD_SAMPLES = 1 << 0,
  STRATA_PERIOD_SECONDS = 1 << 1,
  STRATA_PERIOD_COLLECTIONS = 1 << 2,
  STRATA_PERIOD_LABELS = 1 << 3,
  STRATA_PERIOD_OF_FILTER = 1 << 4, /* only the filter knows their edges: see strata_filter_find_edge() */
} StrataPeriods;

/* Some events of one chunk, or pieces of them that each lie within one period. For whole events, ends and lengths are
 * NULL, and each event belongs to the period in which it ends. */
typedef struct
{
  guint n_pieces;
  const guint16 *rows;
  const gint64 *ends;
  const gint64 *lengths;
} StrataPieces;

/* Any thread may use one. The profile owns it. */
typedef struct _StrataEdges StrataEdges;

const StrataEdges *strata_edges_get (StrataProfile *profile);
/* The first edge of @periods after @time, or G_MAXINT64. */
gint64 strata_edges_find_next (const StrataEdges *self, StrataPeriods periods, guint32 process, gint64 time);
/* The index of the span of the garbage collection that began before @time and lasted up to it, or STRATA_NONE. */
guint32 strata_edges_find_collection (const StrataEdges *self, guint32 process, gint64 time);

/* The second that holds something which lasts @length up to @end, and crosses no edge. The length matters because a
 * second includes its start, whereas the other periods include their end. */
static inline gint64
strata_second_of (gint64 end, gint64 length)
{
  return MAX (end - (length > 0), 0) / STRATA_SECOND;
}
