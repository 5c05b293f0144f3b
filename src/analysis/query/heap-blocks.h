/* The life of heap blocks. A block is held from its allocation up to, but not including, its release. */
#pragma once

#include "analysis/query/scan.h"

/* The columns of a batch of heap events. */
typedef struct
{
  const gint64 *categories;
  const gint64 *times;
  const gint64 *sizes;
  const gint64 *leaked;
  const gint64 *lifetimes;
  gint64 process_end; /* when what leaked is given back; never, for a process that lasts to the end */
} StrataBlocks;

StrataBlocks strata_batch_get_blocks (StrataBatch *batch);
/* The bytes of one event's block that are held at @time. */
gint64 strata_blocks_get_held (const StrataBlocks *self, guint index, gint64 time);
/* The same filter and settings, over the whole run. */
StrataQuery *strata_query_without_range (StrataQuery *query, GError **error);
