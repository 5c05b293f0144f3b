#include "readers/strata/sleeps.h"

#include "base/sort.h"
#include "readers/strata/event-rows.h"

#include <signal.h>

#define PIPE_PAGE 4096
/* A thread that signals a condition and this soon releases its mutex wakes the waiter only once. */
#define ONE_WAKING 100000
#define MOST_SWAPS 8
#define MOST_SIBLINGS 64

typedef struct
{
  const StrataRecordingReader *reader;
  const StrataRecordedWakes *wakes;
  GArray *sleeps;
} Matcher;

/* One sleep, while its wake is looked for. */
typedef struct
{
  const Matcher *matcher;
  const StrataBlockingCall *call;
  const StrataRecordedImage *image;
  StrataSleep *sleep;
  StrataSleeper sleeper;
} Search;

StrataWaitReason
strata_blocking_call_get_reason (const StrataBlockingCall *call)
{
  static const guint8 reasons[STRATA_N_PRIMITIVES] = {
    [STRATA_ON_RWLOCK] = STRATA_AWAITS_RWLOCK,   [STRATA_ON_SEMAPHORE] = STRATA_AWAITS_SEMAPHORE,
    [STRATA_ON_BARRIER] = STRATA_AWAITS_BARRIER, [STRATA_ON_SEMAPHORE_SET] = STRATA_AWAITS_SEMAPHORE,
    [STRATA_ON_SIGNAL] = STRATA_AWAITS_SIGNAL,
  };

  if (call->io_kind & STRATA_IO_FILE_LOCK)
    return STRATA_AWAITS_FILE_LOCK;
  if (call->primitive == STRATA_ON_FUTEX && call->activity != STRATA_ACTIVITY_LOCK_MUTEX)
    return STRATA_AWAITS_FUTEX;
  return reasons[call->primitive] != 0 ? reasons[call->primitive] : strata_activity_get_wait_reason (call->activity);
}

/* Such a call goes on until that child or signal comes, so what else roused it did not end its wait. */
static gboolean
names_what_it_got (const StrataBlockingCall *call)
{
  return (call->primitive == STRATA_ON_CHILD_END || call->primitive == STRATA_ON_SIGNAL) && call->detail != 0;
}

/* Switches show each time that the thread slept. Without them, the whole call is one sleep. */
static void
cut_call (Matcher *self, guint32 index)
{
  const StrataBlockingCall *call = &g_array_index (self->reader->blocking_calls, StrataBlockingCall, index);
  const GArray *all = strata_recording_get_entry_of (self->reader, call->thread)->recorded->history.switches;
  const StrataSwitch *switches = (const StrataSwitch *) all->data;
  gsize next = all->len > 0 ? strata_count_at_most (&switches->time, all->len, sizeof *switches, call->start) : 0;
  gboolean is_known = next > 0 && call->source <= STRATA_BLOCKING_IO;
  guint first = self->sleeps->len;
  StrataSleep sleep = { strata_wait_new (call->thread, call->stack, (StrataRange){ call->start, call->end },
                                         strata_blocking_call_get_reason (call)),
                        call->end, .call = index, .is_first = TRUE };

  sleep.wait.address = strata_activities[call->activity].state == STRATA_STATE_LOCK ? call->object : 0;
  for (gsize i = next - 1; is_known && i < all->len && switches[i].time < call->end; i++)
    {
      is_known = switches[i].mode != STRATA_MODE_UNKNOWN;
      if (switches[i].mode != STRATA_MODE_OFF)
        continue;

      StrataSleep part = sleep;
      if (names_what_it_got (call))
        g_array_set_size (self->sleeps, first);
      part.is_first = self->sleeps->len == first;
      part.wait.start =
          part.is_first ? call->start : g_array_index (self->sleeps, StrataSleep, self->sleeps->len - 1).resumed;
      part.wait.end = part.resumed = i + 1 < all->len ? MIN (switches[i + 1].time, call->end) : call->end;
      g_array_append_val (self->sleeps, part);
    }
  if (!is_known)
    g_array_append_vals (g_array_set_size (self->sleeps, first), &sleep,
                         !(call->outcome & STRATA_OUTCOME_NEVER_BLOCKED));
  if (self->sleeps->len == first)
    return;
  g_array_index (self->sleeps, StrataSleep, self->sleeps->len - 1).wait.end = call->end;
  g_array_index (self->sleeps, StrataSleep, self->sleeps->len - 1).is_last = TRUE;
}

static StrataWake *
pick (const Search *self, StrataPair key, StrataPick how)
{
  return strata_wake_queues_pick (&self->matcher->wakes->queues, key, how, &self->sleeper);
}

static StrataWake *
pick_on (const Search *self, guint kind, guint64 number, StrataPick how)
{
  return pick (self, strata_queue_key (kind, NULL, number), how);
}

static StrataWake *
get_later (StrataWake *a, StrataWake *b)
{
  return a == NULL || (b != NULL && b->time > a->time) ? b : a;
}

/* Signals that are blocked or ignored wake nobody, so it is the last. The end of a child sends one too. */
static StrataWake *
pick_signal (const Search *self)
{
  const StrataRecordingReader *reader = self->matcher->reader;
  guint64 handle = self->matcher->wakes->handles[self->call->thread - reader->first_thread];
  gboolean is_other_signal =
      self->call->primitive == STRATA_ON_SIGNAL && self->call->detail != 0 && self->call->detail != SIGCHLD;
  StrataWake *child = !self->call->never_ended && !is_other_signal
                          ? pick_on (self, STRATA_ON_CHILD_END, self->image->row.pid, STRATA_PICK_LAST)
                          : NULL;
  StrataWake *last = get_later (child, pick_on (self, STRATA_ON_SIGNAL, self->image->row.pid, STRATA_PICK_LAST));

  last = get_later (last,
                    pick_on (self, STRATA_ON_SIGNAL_TO_TID,
                             strata_profile_get_thread (reader->profile, self->call->thread)->tid, STRATA_PICK_LAST));
  last = get_later (last,
                    pick (self, strata_queue_key (STRATA_ON_SIGNAL_TO_PTHREAD, self->image, handle), STRATA_PICK_LAST));
  if (last != NULL
      && (self->sleep->wait.reason == STRATA_AWAITS_SIGNAL || self->sleep->wait.reason == STRATA_AWAITS_DESCRIPTORS))
    self->sleep->wait.reason = last == child ? STRATA_AWAITS_CHILD : STRATA_AWAITS_SIGNAL;
  return last;
}

static StrataWake *
pick_on_channel (const Search *self, const StrataChannelEnd *end, StrataReadiness readiness)
{
  StrataWake *found = NULL;

  if (self->matcher->wakes->lacks_transfers || end->own == STRATA_NONE)
    return NULL;
  if (self->call->io_kind & STRATA_IO_FILE_LOCK)
    return pick_on (self, STRATA_QUEUE_UNLOCKED, end->own, STRATA_PICK_LAST);
  if (self->call->io_kind & STRATA_IO_ACCEPT)
    return pick_on (self, STRATA_QUEUE_CONNECTED, end->own, STRATA_PICK_LAST);
  if (readiness & STRATA_READY_TO_READ)
    found = pick_on (self, STRATA_QUEUE_DATA, end->own, STRATA_PICK_FIRST);
  if (found == NULL && (readiness & STRATA_READY_TO_WRITE))
    found = pick_on (self, STRATA_QUEUE_ROOM, end->own,
                     end->reason == STRATA_AWAITS_PIPE ? STRATA_PICK_BYTES : STRATA_PICK_LAST);
  if (found != NULL && found->time > self->sleeper.time.start)
    return found;
  /* Some polls show a hang-up as data. It comes when the last copy of the other end is closed. */
  if ((readiness & STRATA_READY_HUNG_UP) || (found == NULL && self->call->source == STRATA_BLOCKING_WAIT))
    {
      found = get_later (found, pick_on (self, STRATA_QUEUE_CLOSED, end->own, STRATA_PICK_LAST));
      if (end->is_inside && (readiness & STRATA_READY_HUNG_UP))
        found = get_later (found, pick_on (self, STRATA_QUEUE_ALL_CLOSED, 0, STRATA_PICK_LAST));
    }
  return found;
}

static gboolean
is_outside (const Search *self, const StrataChannelEnd *end)
{
  const StrataRecordedWakes *wakes = self->matcher->wakes;
  StrataPair data = strata_queue_key (STRATA_QUEUE_DATA, NULL, end->own),
             room = strata_queue_key (STRATA_QUEUE_ROOM, NULL, end->own);
  StrataPair awaited = self->call->ready[0] & STRATA_READY_TO_WRITE ? room : data;

  return (end->reason == STRATA_AWAITS_PIPE || end->reason == STRATA_AWAITS_SOCKET) && !end->is_inside
         && !wakes->lacks_transfers && (self->matcher->reader->run.flags & STRATA_RUN_WAKES)
         && strata_interner_find (&wakes->queues.keys, awaited.a, awaited.b) == STRATA_NONE;
}

static void
describe_descriptor (const Search *self, guint32 descriptor, StrataWait *wait)
{
  const StrataRecordingReader *reader = self->matcher->reader;
  const StrataChannelEnd *end = &self->matcher->wakes->ends[descriptor];

  wait->file = strata_profile_get_descriptor (reader->profile, reader->first_descriptor + descriptor)->file;
  if (self->call->io_kind & STRATA_IO_ACCEPT)
    wait->reason = STRATA_AWAITS_CONNECTION;
  else if (end->reason != STRATA_AWAITS_UNKNOWN && wait->reason != STRATA_AWAITS_FILE_LOCK)
    wait->reason = end->reason;
  wait->ending = is_outside (self, end) ? STRATA_ENDING_OUTSIDE : strata_wait_reason_get_ending (wait->reason);
  if (wait->reason == STRATA_AWAITS_SIGNAL || wait->reason == STRATA_AWAITS_TIMER
      || wait->reason == STRATA_AWAITS_CONNECTION || wait->reason == STRATA_AWAITS_CHILD)
    wait->file = STRATA_NONE;
}

/* Of the descriptors that were ready, the first to become so woke it. */
static StrataWake *
pick_on_descriptors (const Search *self)
{
  StrataWait *wait = &self->sleep->wait, blank = *wait, described = *wait;
  StrataWake *first = NULL;

  for (guint i = 0; i < STRATA_MAX_READY; i++)
    {
      guint32 descriptor = self->call->ready[i] >> STRATA_READY_SHIFT;

      if (descriptor == 0)
        continue;
      *wait = blank;
      describe_descriptor (self, descriptor, wait);

      StrataWake *found = wait->reason == STRATA_AWAITS_SIGNAL ? pick_signal (self)
                          : wait->reason == STRATA_AWAITS_CHILD
                              ? pick_on (self, STRATA_ON_CHILD_END, self->image->row.pid, STRATA_PICK_LAST)
                              : pick_on_channel (self, &self->matcher->wakes->ends[descriptor], self->call->ready[i]);
      if (i == 0 || (found != NULL && (first == NULL || found->time < first->time)))
        {
          first = found;
          described = *wait;
        }
    }
  *wait = described;
  return first;
}

static StrataWake *
look_up (const Search *self, StrataPair key)
{
  StrataWake *found = strata_wake_queues_find_latest (&self->matcher->wakes->queues, key, self->sleep->resumed);

  self->sleep->is_certain = found != NULL;
  return found;
}

static const StrataThreadEntry *
get_waker_entry (const Search *self, const StrataWake *wake)
{
  return strata_recording_get_entry_of (self->matcher->reader, wake->thread);
}

/* Of the children that have ended by the time the parent runs, the call returns the oldest. So a younger one may have
 * woken it, if that ended first and was reaped later. */
static StrataWake *
pick_child (const Search *self)
{
  StrataWake *first = look_up (self, strata_queue_key (STRATA_QUEUE_BY_PID, NULL, self->call->detail));
  guint n;

  if (first == NULL || self->call->key != STRATA_ANY_CHILD)
    return first;

  gint64 returned_start = get_waker_entry (self, first)->image->first->row.time;
  StrataWake *ends = strata_wake_queues_list (&self->matcher->wakes->queues,
                                              strata_queue_key (STRATA_ON_CHILD_END, NULL, self->image->row.pid),
                                              self->sleep->resumed, &n);
  for (guint i = n - MIN (n, MOST_SIBLINGS); i < n; i++)
    {
      const StrataThreadEntry *sibling = get_waker_entry (self, &ends[i]);
      gint64 end = strata_thread_entry_get_life (sibling).end;

      if (sibling->image->first->row.time > returned_start && ends[i].until > self->call->end
          && end > self->sleep->wait.start && end < strata_thread_entry_get_life (get_waker_entry (self, first)).end)
        first = &ends[i];
    }
  return first;
}

static StrataWake *
pick_mutex_of_condition (const Search *self)
{
  const StrataBlockingCall *call = self->call;
  gint64 key = call->key != 0 ? (gint64) ((guint64) call->key + (guint64) call->detail - (guint64) call->object) : 0;

  return pick (self, strata_object_queue_key (STRATA_ON_MUTEX, self->image, call->detail, key), STRATA_PICK_ONE);
}

static StrataWake *
pick_wake (const Search *self)
{
  const StrataBlockingCall *call = self->call;
  StrataPair object = strata_object_queue_key (call->primitive, self->image, call->object, call->key);
  StrataOutcome outcome = self->sleep->is_last ? call->outcome & STRATA_OUTCOME_MASK : STRATA_OUTCOME_SUCCEEDED;
  StrataWake *found;

  if (call->primitive == STRATA_ON_CONDITION && !self->sleep->is_first
      && (found = pick_mutex_of_condition (self)) != NULL)
    return found;
  /* A signal may have killed it. But a thread that is stuck on a lock was waiting for the lock's holder. */
  if (call->never_ended)
    return call->activity != STRATA_ACTIVITY_LOCK_MUTEX && call->activity != STRATA_ACTIVITY_LOCK_JOIN
               ? pick_signal (self)
               : NULL;
  if (call->source == STRATA_BLOCKING_UNFINISHED)
    return NULL;
  if (outcome == STRATA_OUTCOME_INTERRUPTED
      || (call->primitive == STRATA_ON_SIGNAL && outcome == STRATA_OUTCOME_SUCCEEDED))
    return pick_signal (self);
  if (call->primitive == STRATA_ON_DESCRIPTORS)
    return pick_on_descriptors (self);
  if (outcome != STRATA_OUTCOME_SUCCEEDED
      || (call->primitive == STRATA_ON_CONDITION && (call->outcome & STRATA_OUTCOME_MASK) != STRATA_OUTCOME_SUCCEEDED))
    return NULL;
  switch (call->primitive)
    {
    case STRATA_ON_MUTEX:
    case STRATA_ON_CONDITION:
    case STRATA_ON_SEMAPHORE:
    case STRATA_ON_FUTEX:
      return pick (self, object, STRATA_PICK_ONE);
    case STRATA_ON_RWLOCK:
    case STRATA_ON_BARRIER:
    case STRATA_ON_SEMAPHORE_SET:
      return pick (self, object, STRATA_PICK_LAST);
    case STRATA_ON_THREAD_END:
      return look_up (self, strata_queue_key (STRATA_QUEUE_BY_HANDLE, self->image, call->object));
    case STRATA_ON_CHILD_END:
      return call->detail != 0 ? pick_child (self)
                               : pick_on (self, STRATA_ON_CHILD_END, self->image->row.pid, STRATA_PICK_LAST);
    case STRATA_ON_CHILD_EXEC:
      return look_up (self, strata_queue_key (STRATA_QUEUE_BY_TID, NULL, call->detail));
    default:
      return NULL;
    }
}

/* A waiter that has been signalled may sleep again, for the condition's mutex. Without switches, only a release of that
 * shows it. */
static void
add_wait_for_mutex (Matcher *self, Search *search)
{
  StrataSleep *sleep = search->sleep, second = *sleep;

  search->sleeper.time.start = sleep->wake->time;
  second.wake = pick_mutex_of_condition (search);
  if (second.wake == NULL
      || (second.wake->thread == sleep->wake->thread && second.wake->time - sleep->wake->time < ONE_WAKING))
    return;
  strata_wake_take (second.wake, self->sleeps->len);
  sleep->resumed = sleep->wait.end = second.wait.start = sleep->wake->time;
  sleep->is_last = second.is_first = FALSE;
  g_array_append_val (self->sleeps, second);
}

static void
match (Matcher *self, guint32 index)
{
  StrataSleep *sleep = &g_array_index (self->sleeps, StrataSleep, index);
  const StrataBlockingCall *call = &g_array_index (self->reader->blocking_calls, StrataBlockingCall, sleep->call);
  gboolean is_whole_write = call->source == STRATA_BLOCKING_IO && sleep->is_first && sleep->is_last;
  Search search = {
    self,
    call,
    strata_recording_get_entry_of (self->reader, call->thread)->image,
    sleep,
    { call->thread, { sleep->wait.start, sleep->resumed }, is_whole_write ? MAX (call->detail, PIPE_PAGE) : PIPE_PAGE }
  };

  if (call->never_ended && sleep->wait.ending == STRATA_ENDING_UNKNOWN)
    sleep->wait.ending = STRATA_ENDING_NEVER;
  search.sleeper.time.end += call->never_ended ? STRATA_LONGEST_WAKING : 0;
  sleep->wake = pick_wake (&search);
  if (sleep->wake != NULL
      && (!(self->reader->run.flags & STRATA_RUN_WAKES)
          || (!sleep->is_certain && strata_losses_touch (self->wakes->losses, sleep->wait.start, sleep->resumed))))
    sleep->wake = NULL;
  if (sleep->wake == NULL)
    {
      if ((call->outcome & STRATA_OUTCOME_MASK) == STRATA_OUTCOME_TIMED_OUT)
        sleep->wait.ending = STRATA_ENDING_TIMER;
      else if ((call->outcome & STRATA_OUTCOME_MASK) == STRATA_OUTCOME_INTERRUPTED)
        sleep->wait.ending = STRATA_ENDING_UNKNOWN;
      return;
    }
  strata_wake_take (sleep->wake, index);
  if (call->primitive == STRATA_ON_CONDITION && sleep->is_first && sleep->is_last)
    add_wait_for_mutex (self, &search);
}

/* The kernel wakes first whoever has slept longest, even if that thread then runs last. */
static void
put_in_kernel_order (Matcher *self)
{
  const StrataWakeQueues *queues = &self->wakes->queues;
  StrataWake *wakes = (StrataWake *) queues->wakes->data;
  StrataSleep *sleeps = (StrataSleep *) self->sleeps->data;

  for (guint i = 1; i < queues->wakes->len; i++)
    {
      guint kind = queues->keys.pairs[wakes[i].queue].a >> 32;

      if (kind != STRATA_ON_MUTEX && kind != STRATA_ON_CONDITION && kind != STRATA_ON_SEMAPHORE
          && kind != STRATA_ON_FUTEX)
        continue;
      for (StrataWake *late = &wakes[i]; late > wakes && &wakes[i] - late < MOST_SWAPS; late--)
        {
          StrataWake *early = late - 1;
          guint32 first = late->taken_by, second = early->taken_by;

          if (early->queue != late->queue || early->wakes_all || late->wakes_all || first == STRATA_NONE
              || second == STRATA_NONE || sleeps[first].wait.start >= sleeps[second].wait.start
              || sleeps[second].resumed < late->time || late->thread == sleeps[second].wait.thread)
            break;
          sleeps[early->taken_by = first].wake = early;
          sleeps[late->taken_by = second].wake = late;
        }
    }
}

/* Of the sleeps that the next wakes of a mutex end, the one that had gone on longest at @wake; or STRATA_NONE. */
static guint32
find_longest_asleep (const Matcher *self, const StrataWake *wake, const StrataWake *end)
{
  const StrataSleep *sleeps = (const StrataSleep *) self->sleeps->data;
  guint32 longest = STRATA_NONE;

  for (const StrataWake *later = wake + 1; later < end && later - wake <= MOST_SWAPS && later->queue == wake->queue;
       later++)
    {
      const StrataSleep *sleep = later->taken_by != STRATA_NONE ? &sleeps[later->taken_by] : NULL;

      if (sleep != NULL && sleep->wait.start < wake->time && wake->time + 1 < MIN (later->time, sleep->resumed)
          && sleep->wait.thread != wake->thread
          && (longest == STRATA_NONE || sleep->wait.start < sleeps[longest].wait.start))
        longest = later->taken_by;
    }
  return longest;
}

/* A thread that is woken can find the mutex taken again, and sleep on. Without switches, only the spare wake shows it.
 */
static void
split_at_spare_wakes (Matcher *self)
{
  const StrataWakeQueues *queues = &self->wakes->queues;
  StrataWake *wakes = (StrataWake *) queues->wakes->data;

  for (guint i = 0; i < queues->wakes->len; i++)
    {
      gboolean is_spare =
          wakes[i].taken_by == STRATA_NONE && queues->keys.pairs[wakes[i].queue].a >> 32 == STRATA_ON_MUTEX;
      guint32 index = is_spare ? find_longest_asleep (self, &wakes[i], wakes + queues->wakes->len) : STRATA_NONE;
      StrataSleep *rest = index != STRATA_NONE ? &g_array_index (self->sleeps, StrataSleep, index) : NULL;

      if (rest == NULL
          || strata_recording_get_entry_of (self->reader, rest->wait.thread)->recorded->history.switches->len > 0
          || strata_losses_touch (self->wakes->losses, rest->wait.start, rest->resumed))
        continue;

      StrataSleep first = *rest;
      first.wake = &wakes[i];
      rest->wait.start = first.wait.end = first.resumed = wakes[i].time + 1;
      rest->is_first = first.is_last = FALSE;
      strata_wake_take (first.wake, self->sleeps->len);
      g_array_append_val (self->sleeps, first);
    }
}

GArray *
strata_recording_list_sleeps (const StrataRecordingReader *reader, const StrataRecordedWakes *wakes)
{
  Matcher self = { reader, wakes, g_array_sized_new (FALSE, FALSE, sizeof (StrataSleep), reader->blocking_calls->len) };

  for (guint32 i = 0; i < reader->blocking_calls->len; i++)
    cut_call (&self, i);

  guint n = self.sleeps->len;
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, n + 1);
  for (guint i = 0; i < n; i++)
    order[i] = (StrataSortEntry){ g_array_index (self.sleeps, StrataSleep, i).resumed, i };
  strata_sort_entries (order, n);
  for (guint i = 0; i < n; i++)
    match (&self, order[i].item);
  put_in_kernel_order (&self);
  split_at_spare_wakes (&self);
  return self.sleeps;
}
