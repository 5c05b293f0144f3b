#include "readers/common/wake-queues.h"

#include "base/sort.h"

/* No pick looks at more wakes than this, so that its cost does not grow with the length of a sleep. */
#define MOST_LOOKS 256

void
strata_wake_queues_add (StrataWakeQueues *self, StrataPair key, StrataWake wake)
{
  if (self->wakes == NULL)
    self->wakes = g_array_new (FALSE, FALSE, sizeof (StrataWake));
  wake.queue = strata_interner_add (&self->keys, key.a, key.b);
  wake.until = MAX (wake.until, wake.time);
  wake.taken_by = STRATA_NONE;
  g_array_append_val (self->wakes, wake);
}

void
strata_wake_queues_close (StrataWakeQueues *self)
{
  g_autoptr (GArray) added = g_steal_pointer (&self->wakes);
  guint n = added != NULL ? added->len : 0;
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, n + 1);
  guint32 *next = (self->starts = g_new0 (guint32, self->keys.len + 2)) + 1;

  self->wakes = g_array_set_size (g_array_sized_new (FALSE, FALSE, sizeof (StrataWake), n), n);
  for (guint i = 0; i < n; i++)
    {
      order[i] = (StrataSortEntry){ g_array_index (added, StrataWake, i).time, i };
      next[g_array_index (added, StrataWake, i).queue + 1]++;
    }
  strata_sort_entries (order, n);
  for (guint queue = 0; queue < self->keys.len; queue++)
    next[queue + 1] += next[queue];
  /* Filling a queue moves its entry in next to its end, which is where the following one starts. */
  for (guint i = 0; i < n; i++)
    {
      const StrataWake *wake = &g_array_index (added, StrataWake, order[i].item);

      g_array_index (self->wakes, StrataWake, next[wake->queue]++) = *wake;
    }
}

void
strata_wake_queues_clear (StrataWakeQueues *self)
{
  strata_interner_clear (&self->keys);
  g_clear_pointer (&self->wakes, g_array_unref);
  g_clear_pointer (&self->starts, g_free);
}

StrataWake *
strata_wake_queues_list (const StrataWakeQueues *self, StrataPair key, gint64 time, guint *n)
{
  guint32 queue = strata_interner_find (&self->keys, key.a, key.b);
  StrataWake *first = queue != STRATA_NONE ? &g_array_index (self->wakes, StrataWake, self->starts[queue]) : NULL;

  *n = first != NULL
           ? strata_count_at_most (&first->time, self->starts[queue + 1] - self->starts[queue], sizeof *first, time)
           : 0;
  return first;
}

StrataWake *
strata_wake_queues_find_latest (const StrataWakeQueues *self, StrataPair key, gint64 time)
{
  guint n;
  StrataWake *wakes = strata_wake_queues_list (self, key, time, &n);

  return n > 0 ? &wakes[n - 1] : NULL;
}

static StrataWake *
pick_last (StrataWake *first, StrataWake *end, const StrataSleeper *sleeper, gboolean must_be_unused)
{
  for (StrataWake *wake = end; wake > first && end - wake < MOST_LOOKS;)
    if ((--wake)->thread != sleeper->thread && wake->until > sleeper->time.start
        && (!must_be_unused || wake->n_woken > 0 || wake->wakes_all))
      return wake;
  return NULL;
}

/* Taking the first would be as likely to be right, but one mistake would then shift all the later picks. */
static StrataWake *
pick_one (StrataWake *first, StrataWake *recent, StrataWake *end, const StrataSleeper *sleeper)
{
  for (StrataWake *wake = recent; wake < end && wake - recent < MOST_LOOKS; wake++)
    if (wake->wakes_all)
      end = wake + 1;
  return pick_last (first, end, sleeper, TRUE);
}

static StrataWake *
pick_first (StrataWake *recent, StrataWake *end, const StrataSleeper *sleeper)
{
  for (StrataWake *wake = recent; wake < end && wake - recent < MOST_LOOKS; wake++)
    if (wake->thread != sleeper->thread && (wake->taken_by == STRATA_NONE || wake->wakes_all))
      return wake;
  return NULL;
}

static StrataWake *
pick_by_bytes (StrataWake *first, StrataWake *recent, StrataWake *end, const StrataSleeper *sleeper)
{
  gint64 n_bytes = 0;

  for (StrataWake *wake = first; wake < end && wake - first < MOST_LOOKS; wake++)
    if ((n_bytes += wake->n_bytes) >= sleeper->n_bytes && wake >= recent && wake->thread != sleeper->thread)
      return wake;
  return NULL;
}

StrataWake *
strata_wake_queues_pick (const StrataWakeQueues *self, StrataPair key, StrataPick pick, const StrataSleeper *sleeper)
{
  const gssize most_in_progress = 8;
  guint n;
  StrataWake *all = strata_wake_queues_list (self, key, sleeper->time.end, &n), *found;

  if (n == 0)
    return NULL;

  StrataWake *end = all + n, *first = all + strata_count_at_most (&all->time, n, sizeof *all, sleeper->time.start);
  StrataWake *recent =
      first + strata_count_at_most (&first->time, end - first, sizeof *all, sleeper->time.end - STRATA_LONGEST_WAKING);
  if (pick == STRATA_PICK_ONE)
    return pick_one (first, recent, end, sleeper);
  found = pick == STRATA_PICK_FIRST   ? pick_first (recent, end, sleeper)
          : pick == STRATA_PICK_BYTES ? pick_by_bytes (first, recent, end, sleeper)
                                      : NULL;
  return found != NULL ? found : pick_last (first - MIN (first - all, most_in_progress), end, sleeper, FALSE);
}

void
strata_wake_take (StrataWake *self, guint32 sleep)
{
  self->taken_by = sleep;
  self->n_woken -= self->n_woken > 0;
}
