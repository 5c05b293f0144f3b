/* The lanes' events summed into bins of time. A bin is a power of two of nanoseconds long and starts at a multiple
 * of that, so panning never changes one, and wide bins are exact sums of narrow ones. */
#pragma once

#include "chart/lanes.h"

typedef struct
{
  guint32 bin;
  guint32 key;   /* a category or a function; in a track of stacks, a node */
  double weight; /* the ns that its events cover in the bin; at least 1 for each */
} StrataCell;

/* The cells of one track, by bin and then by key. */
typedef struct
{
  StrataCell *cells;
  guint n_cells;
  guint capacity;
} StrataCells;

typedef struct
{
  guint32 first_lane, n_lanes;
  guint fold; /* this many lanes in a row are summed into one */
  guint shift;
  gint64 first_bin;
  guint32 n_bins;
  StrataCells *tracks; /* counting from the first lane */
} StrataBins;

/* Keeps a summary of the whole run for lanes that were shown, so that zooming and panning rarely read events. */
typedef struct _StrataBinCache StrataBinCache;

StrataBinCache *strata_bin_cache_new (const StrataLanes *lanes, StrataRange time);
void strata_bin_cache_free (StrataBinCache *self);

/* At most about @max_bins over @time, and more than half as many. @cache may be NULL, and must be if @fold is not 1.
 * Blocks. Returns NULL if cancelled. */
StrataBins *strata_bins_compute (const StrataLanes *lanes, StrataBinCache *cache, guint32 first_lane, guint32 n_lanes,
                                 guint fold, StrataRange time, double max_bins, GCancellable *cancellable);
void strata_bins_free (StrataBins *self);
const StrataCells *strata_bins_get_track (const StrataBins *self, guint32 track);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBins, strata_bins_free)
