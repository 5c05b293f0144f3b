/* A file is nearly in time order, so it is sorted in batches that fit the cache. An event waits for a later batch if a
 * chunk that is still unread may have an earlier one. */
#include "readers/common/heap-order.h"

#include "base/interner.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"

#define LOOK_AHEAD 16
#define LEAST_BATCH (2 * STRATA_CHUNK_SIZE)

struct _StrataHeapOrder
{
  GPtrArray *chunks;
  GArray *addresses;
  /* Each worker numbers the addresses that it meets. */
  StrataInterner met[STRATA_MAX_WORKERS];
  guint32 *ranks[STRATA_MAX_WORKERS]; /* for each worker, the rank of each of its numbers */
  guint32 *numbers;                   /* by event */
  guint *workers;                     /* by chunk */

  gint64 *earliest; /* for each chunk, the earliest time in it and in all after it */
  guint next_chunk;
  GArray *waiting;
  GArray *sorted;
  GArray *keys;
};

static void
number_addresses (guint index, guint worker, gpointer data)
{
  StrataHeapOrder *self = data;
  const StrataChunk *chunk = self->chunks->pdata[index];
  StrataInterner met = self->met[worker];
  gint64 addresses[STRATA_CHUNK_SIZE];

  strata_chunk_read (chunk, STRATA_FIELD_ADDRESS, addresses);
  for (guint row = 0; row < chunk->n_events; row++)
    {
      strata_interner_prefetch (&met, addresses[MIN (row + LOOK_AHEAD, chunk->n_events - 1)], 0);
      self->numbers[STRATA_EVENT_ID (index, row)] = strata_interner_add (&met, addresses[row], 0);
    }
  self->workers[index] = worker;
  self->met[worker] = met;
}

static void
rank_addresses (StrataHeapOrder *self)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));

  for (guint64 worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    {
      guint first = all->len;

      g_array_set_size (all, first + self->met[worker].len);
      for (guint32 i = 0; i < self->met[worker].len; i++)
        g_array_index (all, StrataSortEntry, first + i) =
            (StrataSortEntry){ (gint64) self->met[worker].pairs[i].a, worker << 32 | i };
      self->ranks[worker] = g_new (guint32, self->met[worker].len);
      strata_interner_clear (&self->met[worker]);
    }
  strata_sort_entries ((StrataSortEntry *) all->data, all->len);
  for (guint i = 0; i < all->len; i++)
    {
      const StrataSortEntry *entry = &g_array_index (all, StrataSortEntry, i);

      if (i == 0 || entry->key != entry[-1].key)
        g_array_append_val (self->addresses, entry->key);
      self->ranks[entry->item >> 32][(guint32) entry->item] = self->addresses->len - 1;
    }
}

StrataHeapOrder *
strata_heap_order_new (GPtrArray *chunks)
{
  StrataHeapOrder *self = g_new0 (StrataHeapOrder, 1);

  self->chunks = chunks;
  self->addresses = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->numbers = strata_new_large (guint32, (gsize) chunks->len * STRATA_CHUNK_SIZE);
  self->workers = g_new (guint, chunks->len);
  strata_parallel_for (chunks->len, number_addresses, self, NULL, NULL);
  rank_addresses (self);

  self->earliest = g_new (gint64, chunks->len + 1);
  self->earliest[chunks->len] = G_MAXINT64;
  for (guint i = chunks->len; i-- > 0;)
    self->earliest[i] =
        MIN (self->earliest[i + 1], ((const StrataChunk *) chunks->pdata[i])->columns[STRATA_FIELD_TIME].min);
  self->waiting = g_array_new (FALSE, FALSE, sizeof (StrataOrderedHeapEvent));
  self->sorted = g_array_new (FALSE, FALSE, sizeof (StrataOrderedHeapEvent));
  self->keys = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
  return self;
}

void
strata_heap_order_free (StrataHeapOrder *self)
{
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    g_free (self->ranks[worker]);
  g_free (self->numbers);
  g_free (self->workers);
  g_free (self->earliest);
  g_array_unref (self->addresses);
  g_array_unref (self->waiting);
  g_array_unref (self->sorted);
  g_array_unref (self->keys);
  g_free (self);
}

const GArray *
strata_heap_order_get_addresses (const StrataHeapOrder *self)
{
  return self->addresses;
}

static void
take_chunk (StrataHeapOrder *self, guint index)
{
  const StrataChunk *chunk = self->chunks->pdata[index];
  const guint32 *ranks = self->ranks[self->workers[index]];
  gint64 times[STRATA_CHUNK_SIZE], sizes[STRATA_CHUNK_SIZE], types[STRATA_CHUNK_SIZE];

  strata_chunk_read (chunk, STRATA_FIELD_TIME, times);
  strata_chunk_read (chunk, STRATA_FIELD_AMOUNT, sizes);
  strata_chunk_read (chunk, STRATA_FIELD_TYPE, types);
  g_array_set_size (self->waiting, self->waiting->len + chunk->n_events);

  StrataOrderedHeapEvent *events =
      &g_array_index (self->waiting, StrataOrderedHeapEvent, self->waiting->len - chunk->n_events);
  for (guint row = 0; row < chunk->n_events; row++)
    {
      StrataEventId id = STRATA_EVENT_ID (index, row);

      events[row] = (StrataOrderedHeapEvent){ times[row], id, sizes[row], ranks[self->numbers[id]], types[row] };
    }
}

/* Sorts the waiting events up to @limit. The others go on waiting, in the file's order. */
static void
release_until (StrataHeapOrder *self, gint64 limit)
{
  StrataOrderedHeapEvent *waiting = (StrataOrderedHeapEvent *) self->waiting->data;
  StrataSortEntry *keys = (StrataSortEntry *) g_array_set_size (self->keys, self->waiting->len)->data;
  guint n_due = 0, n_left = 0;

  for (guint i = 0; i < self->waiting->len; i++)
    if (waiting[i].time <= limit)
      keys[n_due++] = (StrataSortEntry){ waiting[i].time, i };
  strata_sort_entries (keys, n_due);
  g_array_set_size (self->sorted, n_due);
  for (guint i = 0; i < n_due; i++)
    g_array_index (self->sorted, StrataOrderedHeapEvent, i) = waiting[keys[i].item];
  for (guint i = 0; i < self->waiting->len; i++)
    if (waiting[i].time > limit)
      waiting[n_left++] = waiting[i];
  g_array_set_size (self->waiting, n_left);
}

const GArray *
strata_heap_order_next (StrataHeapOrder *self)
{
  /* Reading at least as many new events as are waiting keeps the work linear, however long they wait. */
  gsize wanted = self->waiting->len + MAX (self->waiting->len, LEAST_BATCH);

  if (self->next_chunk == self->chunks->len)
    return NULL;
  while (self->next_chunk < self->chunks->len && self->waiting->len < wanted)
    take_chunk (self, self->next_chunk++);
  release_until (self, self->earliest[self->next_chunk]);
  return self->sorted;
}
