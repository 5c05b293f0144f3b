#include "readers/gprofng/blocks.h"

#include "profile/interner.h"
#include "profile/parallel.h"
#include "profile/sort.h"
#include "readers/gprofng/rank-set.h"

#define NOT_RELEASED G_MININT64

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
  /* By event. */
  gint64 *released;
  guint32 *ranks;
  GHashTable *still_mapped; /* bytes, for each mmap */
  /* By the rank of an address among all that occur. */
  StrataSortEntry *addresses;
  guint32 n_addresses;
  StrataEventId *owners;
  gint64 *ends;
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

static void
rank_addresses (Matcher *self)
{
  g_auto (StrataInterner) distinct = { 0 };
  gint64 values[STRATA_CHUNK_SIZE];

  for (guint i = 0; i < self->chunks->len; i++)
    {
      const StrataChunk *chunk = self->chunks->pdata[i];

      strata_chunk_read (chunk, STRATA_FIELD_ADDRESS, values);
      for (guint row = 0; row < chunk->n_events; row++)
        self->ranks[STRATA_EVENT_ID (i, row)] = strata_interner_add (&distinct, values[row], 0);
    }
  self->n_addresses = distinct.len;
  self->addresses = g_new (StrataSortEntry, distinct.len + 1);
  for (guint32 i = 0; i < distinct.len; i++)
    self->addresses[i] = (StrataSortEntry){ (gint64) distinct.pairs[i].a, i };
  strata_sort_entries (self->addresses, distinct.len);

  g_autofree guint32 *rank_of = g_new0 (guint32, distinct.len + 1);
  for (guint32 rank = 0; rank < distinct.len; rank++)
    rank_of[self->addresses[rank].item] = rank;
  for (guint i = 0; i < self->chunks->len; i++)
    for (guint row = 0; row < ((const StrataChunk *) self->chunks->pdata[i])->n_events; row++)
      self->ranks[STRATA_EVENT_ID (i, row)] = rank_of[self->ranks[STRATA_EVENT_ID (i, row)]];
}

static gboolean
release (Matcher *self, guint32 rank, gint64 time)
{
  if (!strata_rank_set_remove (&self->live, rank))
    return FALSE;
  self->released[self->owners[rank]] = time;
  return TRUE;
}

static void
release_old_address (Matcher *self, gint64 address, gint64 time)
{
  gsize n = strata_count_at_most (&self->addresses->key, self->n_addresses, sizeof *self->addresses, address);

  self->knows_old_addresses = TRUE;
  if (n > 0 && self->addresses[n - 1].key == address)
    release (self, n - 1, time);
}

/* Returns whether it took the place of a block at the same address. */
static gboolean
allocate (Matcher *self, StrataEventId event, gint64 time)
{
  guint32 rank = self->ranks[event];
  gint64 start = self->addresses[rank].key, end = start + get (self, event, STRATA_FIELD_AMOUNT);
  gboolean replaces = release (self, rank, time);
  guint32 other = strata_rank_set_find_below (&self->live, rank);

  if (other != STRATA_NONE && self->ends[other] > start)
    release (self, other, time);
  while ((other = strata_rank_set_find_above (&self->live, rank)) != STRATA_NONE && self->addresses[other].key < end)
    release (self, other, time);
  self->owners[rank] = event;
  self->ends[rank] = end;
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
apply (Matcher *self, StrataEventId event, gint64 time)
{
  StrataHeapCall call = get (self, event, STRATA_FIELD_TYPE);
  gint64 address = self->addresses[self->ranks[event]].key;
  gint64 old_address = call == STRATA_HEAP_CALL_REALLOC ? get (self, event, STRATA_FIELD_LEAKED) : 0;

  /* A realloc that fails keeps its block, but one for no bytes frees it. */
  if (old_address != 0 && (address != 0 || get (self, event, STRATA_FIELD_AMOUNT) == 0))
    release_old_address (self, old_address, time);
  if (address == 0 || address > G_MAXINT64 / 2)
    return;
  if (call == STRATA_HEAP_CALL_FREE)
    release (self, self->ranks[event], time);
  else if (call == STRATA_HEAP_CALL_MALLOC || call == STRATA_HEAP_CALL_REALLOC)
    self->n_moved += !allocate (self, event, time) && call == STRATA_HEAP_CALL_REALLOC;
  else
    {
      Range range = { address, address + get (self, event, STRATA_FIELD_AMOUNT), event };

      unmap (self, range.start, range.end, time);
      if (call == STRATA_HEAP_CALL_MUNMAP)
        return;
      g_hash_table_insert (self->still_mapped, GSIZE_TO_POINTER (event), GSIZE_TO_POINTER (range.end - range.start));
      add_range (self, range);
    }
}

static void
apply_in_time_order (Matcher *self, GCancellable *cancellable)
{
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, (gsize) self->chunks->len * STRATA_CHUNK_SIZE);
  gint64 times[STRATA_CHUNK_SIZE];
  gsize n = 0;

  for (guint i = 0; i < self->chunks->len; i++)
    {
      const StrataChunk *chunk = self->chunks->pdata[i];

      strata_chunk_read (chunk, STRATA_FIELD_TIME, times);
      for (guint row = 0; row < chunk->n_events; row++)
        {
          order[n++] = (StrataSortEntry){ times[row], STRATA_EVENT_ID (i, row) };
          self->released[STRATA_EVENT_ID (i, row)] = NOT_RELEASED;
        }
    }
  strata_sort_entries (order, n);
  for (gsize i = 0; i < n && (i % STRATA_CHUNK_SIZE != 0 || !g_cancellable_is_cancelled (cancellable)); i++)
    apply (self, order[i].item, order[i].key);
}

static void
store_fates (guint index, guint worker, gpointer data)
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
strata_blocks_match (GPtrArray *chunks, gint64 end, GCancellable *cancellable)
{
  if (chunks->len == 0)
    return 0;

  Matcher self = { chunks, end };
  g_autofree gint64 *released = self.released = g_new (gint64, (gsize) chunks->len * STRATA_CHUNK_SIZE);
  g_autofree guint32 *ranks = self.ranks = g_new0 (guint32, (gsize) chunks->len * STRATA_CHUNK_SIZE);
  g_autoptr (GHashTable) still_mapped = self.still_mapped = g_hash_table_new (NULL, NULL);
  g_autoptr (GTree) ranges = self.ranges = g_tree_new_full (compare_ranges, NULL, g_free, NULL);

  rank_addresses (&self);
  self.owners = g_new (StrataEventId, self.n_addresses + 1);
  self.ends = g_new (gint64, self.n_addresses + 1);
  strata_rank_set_init (&self.live, self.n_addresses);
  apply_in_time_order (&self, cancellable);
  strata_rank_set_clear (&self.live);
  g_free (self.ends);
  g_free (self.owners);
  g_free (self.addresses);

  strata_parallel_for (chunks->len, store_fates, &self, NULL, NULL);
  return self.knows_old_addresses ? 0 : MIN (self.n_moved, (guint) self.n_leaks);
}
