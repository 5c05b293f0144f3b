/* Computes the heap's size over time from the lives of its blocks. A block is held from its allocation up to, but not
 * including, its release. */
#pragma once

#include "profile/profile.h"

/* The columns of some heap events of one chunk. */
typedef struct
{
  const gint64 *categories;
  const gint64 *times;
  const gint64 *sizes;
  const gint64 *leaked;
  const gint64 *lifetimes;
  gint64 process_end; /* from strata_blocks_find_process_end() */
} StrataBlocks;

/* When the leaked blocks of @chunk are given back. It is G_MAXINT64 if their process lasts to the end of the run. */
gint64 strata_blocks_find_process_end (const StrataProfile *profile, const StrataChunk *chunk);
/* The bytes of one event's block that are held at @time. */
gint64 strata_blocks_get_held (const StrataBlocks *self, guint index, gint64 time);

typedef struct
{
  gint64 time;
  gint64 bytes; /* from this moment until the next point */
} StrataHeapPoint;

/* Collects blocks from any number of threads, and sums them into points. */
typedef struct
{
  GMutex lock;
  GArray *changes; /* StrataSortEntry: a time, and the bytes gained then */
} StrataHeapSizeBuilder;

/* Whether a process recorded all its frees. If not, its leaks, lifetimes and heap size are unknown. */
gboolean strata_profile_knows_frees (const StrataProfile *self, guint32 process);

void strata_heap_size_builder_init (StrataHeapSizeBuilder *self);
void strata_heap_size_builder_add (StrataHeapSizeBuilder *self, const StrataBlocks *blocks, guint n_events);
/* Returns the StrataHeapPoint, sorted by time. After this the builder can only be cleared. */
GArray *strata_heap_size_builder_finish (StrataHeapSizeBuilder *self);
void strata_heap_size_builder_clear (StrataHeapSizeBuilder *self);

/* The bytes that all the blocks of @process hold at @time. The profile must have heap events. The first call goes
 * through all of them, and the result is kept with the profile. */
gint64 strata_profile_get_heap_size (StrataProfile *profile, guint32 process, gint64 time);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataHeapSizeBuilder, strata_heap_size_builder_clear)
/* Does the work of that first call in a way that can be cancelled. */
gboolean strata_profile_load_heap_sizes (StrataProfile *profile, GCancellable *cancellable, GError **error);
