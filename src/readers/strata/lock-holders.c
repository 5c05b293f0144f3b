#include "readers/strata/lock-holders.h"

/* What the last look at any of a lock's waiters found in it. */
typedef struct
{
  gint64 time;
  guint32 holder;
} Sighting;

typedef struct
{
  const StrataRecordingReader *reader;
  const StrataRecordedWakes *wakes;
  StrataSleep *sleeps;
  guint32 *first_releases; /* by queue, plus one */
  StrataInterner stuck_locks;
  GArray *sightings; /* Sighting, by stuck lock */
} Finder;

static const StrataBlockingCall *
get_call (const Finder *self, const StrataSleep *sleep)
{
  return &g_array_index (self->reader->blocking_calls, StrataBlockingCall, sleep->call);
}

static StrataPair
get_key (const Finder *self, const StrataSleep *sleep)
{
  const StrataBlockingCall *call = get_call (self, sleep);

  return strata_object_queue_key (call->primitive, strata_recording_get_entry_of (self->reader, call->thread)->image,
                                  call->object, call->key);
}

static void
add_releases (Finder *self, StrataSleep *sleep)
{
  GArray *releases = self->reader->profile->releases;
  guint n;
  const StrataWake *wakes = strata_wake_queues_list (&self->wakes->queues, get_key (self, sleep), G_MAXINT64, &n);

  if (n == 0)
    return;
  if (self->first_releases[wakes->queue] == 0)
    {
      self->first_releases[wakes->queue] = releases->len + 1;
      for (guint i = 0; i < n; i++)
        g_array_append_vals (releases, &(StrataRelease){ wakes[i].time, wakes[i].thread, wakes[i].stack }, 1);
    }
  sleep->wait.first_release = self->first_releases[wakes->queue] - 1;
  sleep->wait.n_releases = n;
}

static void
add_sighting (Finder *self, const StrataSleep *sleep)
{
  const StrataThreadEntry *entry = strata_recording_get_entry_of (self->reader, sleep->wait.thread);
  const StrataReadingRow *look = &entry->recorded->last_blocked;
  guint32 id = strata_interner_add (&self->stuck_locks, entry->image->process, sleep->wait.address);
  Sighting *last = &g_array_index (g_array_set_size (self->sightings, self->stuck_locks.len), Sighting, id);

  if (look->time >= last->time)
    *last = (Sighting){ look->time, look->holder > 0
                                        ? strata_recorded_wakes_find_thread (self->wakes, look->holder, look->time)
                                        : STRATA_NONE };
}

/* A waiter is not looked at again while it sleeps, so the lock may have changed hands since. */
static guint32
find_holder (const Finder *self, const StrataSleep *sleep)
{
  const StrataRecordedImage *image = strata_recording_get_entry_of (self->reader, sleep->wait.thread)->image;
  const Sighting *seen = &g_array_index (
      self->sightings, Sighting, strata_interner_find (&self->stuck_locks, image->process, sleep->wait.address));
  StrataPair key = sleep->wait.reason == STRATA_AWAITS_THREAD
                       ? strata_queue_key (STRATA_QUEUE_BY_HANDLE, image, sleep->wait.address)
                       : get_key (self, sleep);
  const StrataWake *last = strata_wake_queues_find_latest (&self->wakes->queues, key, G_MAXINT64);

  if (sleep->wait.reason == STRATA_AWAITS_THREAD)
    return last != NULL ? last->thread : STRATA_NONE;
  if (last == NULL || last->time < seen->time)
    return seen->holder;
  return last->taken_by != STRATA_NONE && !last->wakes_all && self->sleeps[last->taken_by].is_last
             ? self->sleeps[last->taken_by].wait.thread
             : STRATA_NONE;
}

static gboolean
is_stuck (const StrataSleep *sleep)
{
  return sleep->wait.ending == STRATA_ENDING_NEVER
         && (strata_wait_reason_is_lock (sleep->wait.reason) || sleep->wait.reason == STRATA_AWAITS_THREAD);
}

void
strata_recording_find_lock_holders (const StrataRecordingReader *reader, const StrataRecordedWakes *wakes,
                                    GArray *sleeps)
{
  g_autofree guint32 *first_releases = g_new0 (guint32, wakes->queues.keys.len + 1);
  g_autoptr (GArray) sightings = g_array_new (FALSE, TRUE, sizeof (Sighting));
  Finder self = { reader, wakes, (StrataSleep *) sleeps->data, first_releases, .sightings = sightings };

  for (guint i = 0; i < sleeps->len; i++)
    {
      if (strata_wait_reason_is_lock (self.sleeps[i].wait.reason) && self.sleeps[i].wait.address != 0)
        add_releases (&self, &self.sleeps[i]);
      if (is_stuck (&self.sleeps[i]))
        add_sighting (&self, &self.sleeps[i]);
    }
  for (guint i = 0; i < sleeps->len; i++)
    if (is_stuck (&self.sleeps[i]))
      self.sleeps[i].wait.holder = find_holder (&self, &self.sleeps[i]);
  strata_interner_clear (&self.stuck_locks);
}
