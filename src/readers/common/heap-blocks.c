#include "readers/common/heap-blocks.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "readers/common/heap-order.h"
#include "readers/common/rank-set.h"

#define NOT_RELEASED G_MININT64
#define LOOK_AHEAD 8

/* An address, and the latest block there. */
typedef struct
{
  gint64 start;
  gint64 end;
  StrataEventId event;
} Block;

/* The part of an mmap that is still mapped. */
typedef struct
{
  gint64 start;
  gint64 end;
  StrataEventId event;
} Range;

typedef struct
{
  GPtrArray *chunks;
  gint64 end;
  /* When each event's block was released, by event id. */
  gint64 *released;
  GHashTable *still_mapped; /* bytes, for each mmap */
  /* By the rank of an address among all that occur. */
  Block *blocks;
  guint32 n_blocks;
  StrataRankSet live;
  GTree *ranges;
  guint n_moved;
  gboolean knows_old_addresses;
  gint n_leaks;
} Matcher;

static gint64
get (const Matcher *self, StrataEventId event, StrataField field)
{
  return strata_chunk_get (self->chunks->pdata[STRATA_EVENT_CHUNK (event)], field, STRATA_EVENT_ROW (event));
}

static gboolean
release (Matcher *self, guint32 rank, gint64 time)
{
  if (!strata_rank_set_remove (&self->live, rank))
    return FALSE;
  self->released[self->blocks[rank].event] = time;
  return TRUE;
}

static void
release_old_address (Matcher *self, gint64 address, gint64 time)
{
  gsize n = strata_count_at_most (&self->blocks->start, self->n_blocks, sizeof *self->blocks, address);

  self->knows_old_addresses = TRUE;
  if (n > 0 && self->blocks[n - 1].start == address)
    release (self, n - 1, time);
}

/* Returns whether it replaced a block at the same address. */
static gboolean
allocate (Matcher *self, const StrataOrderedHeapEvent *event)
{
  guint32 rank = event->rank;
  gint64 start = self->blocks[rank].start, end = start + event->size, time = event->time;
  gboolean replaces = release (self, rank, time);
  guint32 other = strata_rank_set_find_below (&self->live, rank);

  if (other != STRATA_NONE && self->blocks[other].end > start)
    release (self, other, time);
  while ((other = strata_rank_set_find_above (&self->live, rank)) != STRATA_NONE && self->blocks[other].start < end)
    release (self, other, time);
  self->blocks[rank] = (Block){ start, end, event->id };
  strata_rank_set_add (&self->live, rank);
  return replaces;
}

static int
compare_ranges (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Range *first = a, *second = b;

  return (first->end > second->end) - (first->end < second->end);
}

static void
add_range (Matcher *self, Range range)
{
  if (range.start < range.end)
    g_tree_insert (self->ranges, g_memdup2 (&range, sizeof range), NULL);
}

static void
unmap (Matcher *self, gint64 start, gint64 end, gint64 time)
{
  GTreeNode *node;

  while (start < end && (node = g_tree_upper_bound (self->ranges, &(Range){ .end = start })) != NULL
         && ((const Range *) g_tree_node_key (node))->start < end)
    {
      Range range = *(const Range *) g_tree_node_key (node);
      gpointer key = GSIZE_TO_POINTER (range.event);
      gsize left = GPOINTER_TO_SIZE (g_hash_table_lookup (self->still_mapped, key));

      g_hash_table_insert (self->still_mapped, key,
                           GSIZE_TO_POINTER (left - (MIN (range.end, end) - MAX (range.start, start))));
      self->released[range.event] = time;
      g_tree_remove (self->ranges, &range);
      add_range (self, (Range){ range.start, start, range.event });
      add_range (self, (Range){ end, range.end, range.event });
    }
}

static void
apply (Matcher *self, const StrataOrderedHeapEvent *event)
{
  StrataHeapCall call = event->type;
  gint64 address = self->blocks[event->rank].start;
  gint64 old_address = call == STRATA_HEAP_CALL_REALLOC ? get (self, event->id, STRATA_FIELD_LEAKED) : 0;

  self->released[event->id] = NOT_RELEASED;
  /* A realloc that fails keeps its block, but one for no bytes frees it. */
  if (old_address != 0 && (address != 0 || event->size == 0))
    release_old_address (self, old_address, event->time);
  if (address == 0 || address > G_MAXINT64 / 2)
    return;
  if (call == STRATA_HEAP_CALL_FREE)
    release (self, event->rank, event->time);
  else if (call == STRATA_HEAP_CALL_MALLOC || call == STRATA_HEAP_CALL_REALLOC)
    self->n_moved += !allocate (self, event) && call == STRATA_HEAP_CALL_REALLOC;
  else
    {
      Range range = { address, address + event->size, event->id };

      unmap (self, range.start, range.end, event->time);
      if (call == STRATA_HEAP_CALL_MUNMAP)
        return;
      g_hash_table_insert (self->still_mapped, GSIZE_TO_POINTER (event->id), GSIZE_TO_POINTER (event->size));
      add_range (self, range);
    }
}

static void
apply_in_time_order (Matcher *self, GCancellable *cancellable)
{
  g_autoptr (StrataHeapOrder) order = strata_heap_order_new (self->chunks);
  const GArray *addresses = strata_heap_order_get_addresses (order), *batch;
  g_autofree Block *blocks = self->blocks = strata_new_large (Block, addresses->len);

  self->n_blocks = addresses->len;
  for (guint rank = 0; rank < addresses->len; rank++)
    blocks[rank] = (Block){ g_array_index (addresses, gint64, rank) };
  strata_rank_set_init (&self->live, self->n_blocks);
  while (!g_cancellable_is_cancelled (cancellable) && (batch = strata_heap_order_next (order)) != NULL)
    for (guint i = 0; i < batch->len; i++)
      {
        __builtin_prefetch (
            &blocks[g_array_index (batch, StrataOrderedHeapEvent, MIN (i + LOOK_AHEAD, batch->len - 1)).rank]);
        apply (self, &g_array_index (batch, StrataOrderedHeapEvent, i));
      }
  strata_rank_set_clear (&self->live);
}

static void
store_lifetimes (guint index, guint worker, gpointer data)
{
  Matcher *self = data;
  StrataChunk *chunk = self->chunks->pdata[index];
  gint64 categories[STRATA_CHUNK_SIZE], calls[STRATA_CHUNK_SIZE], leaked[STRATA_CHUNK_SIZE], lives[STRATA_CHUNK_SIZE];
  gint n_leaks = 0;

  strata_chunk_read (chunk, STRATA_FIELD_CATEGORY, categories);
  strata_chunk_read (chunk, STRATA_FIELD_TYPE, calls);
  strata_chunk_read (chunk, STRATA_FIELD_AMOUNT, leaked);
  strata_chunk_read (chunk, STRATA_FIELD_TIME, lives);
  for (guint row = 0; row < chunk->n_events; row++)
    {
      StrataEventId event = STRATA_EVENT_ID (index, row);
      gint64 released = self->released[event];
      gboolean is_block = categories[row] == STRATA_HEAP_FREED_BLOCK;

      lives[row] = is_block ? (released != NOT_RELEASED ? released : self->end) - lives[row] : 0;
      if (is_block && calls[row] == STRATA_HEAP_CALL_MMAP)
        leaked[row] = (gint64) GPOINTER_TO_SIZE (g_hash_table_lookup (self->still_mapped, GSIZE_TO_POINTER (event)));
      else if (!is_block || released != NOT_RELEASED)
        leaked[row] = 0;
      if (leaked[row] > 0)
        categories[row] = STRATA_HEAP_LEAKED_BLOCK;
      n_leaks += leaked[row] > 0;
    }
  strata_chunk_set (chunk, STRATA_FIELD_CATEGORY, categories);
  strata_chunk_set (chunk, STRATA_FIELD_LEAKED, leaked);
  strata_chunk_set (chunk, STRATA_FIELD_LIFETIME, lives);
  g_atomic_int_add (&self->n_leaks, n_leaks);
}

guint
strata_heap_blocks_match (GPtrArray *chunks, gint64 end, GCancellable *cancellable)
{
  if (chunks->len == 0)
    return 0;

  Matcher self = { chunks, end };
  g_autofree gint64 *released = self.released = strata_new_large (gint64, (gsize) chunks->len * STRATA_CHUNK_SIZE);
  g_autoptr (GHashTable) still_mapped = self.still_mapped = g_hash_table_new (NULL, NULL);
  g_autoptr (GTree) ranges = self.ranges = g_tree_new_full (compare_ranges, NULL, g_free, NULL);

  apply_in_time_order (&self, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return 0;
  strata_parallel_for (chunks->len, store_lifetimes, &self, NULL, NULL);
  return self.knows_old_addresses ? 0 : MIN (self.n_moved, (guint) self.n_leaks);
}
