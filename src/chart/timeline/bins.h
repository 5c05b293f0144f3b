/* Sums the lanes' events into bins of time. The length of a bin is a power of two of nanoseconds, and it starts at a
 * multiple of its length. So panning never changes a bin, and wide bins are exact sums of narrow ones. */
#pragma once

#include "chart/timeline/bin-cells.h"
#include "chart/timeline/lanes.h"

typedef struct
{
  guint32 first_lane, n_lanes;
  guint lanes_per_row; /* this many consecutive lanes are summed into one */
  guint shift;         /* a bin is 1 << shift ns long */
  gint64 first_bin;
  guint32 n_bins;
  StrataCells *tracks; /* from the first lane on; each is sorted by bin and then by key */
} StrataBins;

/* Keeps a summary of the whole run for lanes that were shown, so that zooming and panning rarely read events. */
typedef struct _StrataBinCache StrataBinCache;

StrataBinCache *strata_bin_cache_new (const StrataLanes *lanes, StrataRange time);
void strata_bin_cache_free (StrataBinCache *self);

/* Divides @time into between half of @max_bins and about @max_bins bins. @cache may be NULL, and must be NULL if
 * @lanes_per_row is not 1. Blocks. Returns NULL if cancelled. */
StrataBins *strata_bins_compute (const StrataLanes *lanes, StrataBinCache *cache, guint32 first_lane, guint32 n_lanes,
                                 guint lanes_per_row, StrataRange time, double max_bins, GCancellable *cancellable);
void strata_bins_free (StrataBins *self);
const StrataCells *strata_bins_get_track (const StrataBins *self, guint32 track);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBins, strata_bins_free)
