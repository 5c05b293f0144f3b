#include "readers/strata/waits.h"

#include "base/sort.h"
#include "readers/common/span-pieces.h"
#include "readers/strata/births.h"
#include "readers/strata/event-loops.h"
#include "readers/strata/futex-uses.h"
#include "readers/strata/lock-holders.h"
#include "readers/strata/openmp-waits.h"

/* A wait that was last seen this soon before its thread's end never ended. */
#define LONGEST_DYING 50000000
/* A parent that waits for a child this soon after waking up was woken by that one's end. */
#define LONGEST_REAPING 100000000

/* Each element has a time and a thread at these offsets. */
static void
sort_by_thread (GArray **array, gsize time, gsize thread)
{
  g_autoptr (GArray) given = *array;
  gsize size = g_array_get_element_size (given);
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, given->len + 1);

  for (guint i = 0; i < given->len; i++)
    order[i] = (StrataSortEntry){ G_STRUCT_MEMBER (gint64, given->data, i * size + time), i };
  strata_sort_entries (order, given->len);
  for (guint i = 0; i < given->len; i++)
    order[i].key = G_STRUCT_MEMBER (guint32, given->data, order[i].item * size + thread);
  strata_sort_entries (order, given->len);
  *array = g_array_set_size (g_array_sized_new (FALSE, FALSE, size, given->len), given->len);
  for (guint i = 0; i < given->len; i++)
    memcpy ((*array)->data + i * size, given->data + order[i].item * size, size);
}

static void
add_seen_call (StrataRecordingReader *self, const StrataThreadEntry *entry, const StrataStretch *seen,
               StrataBlockingSource source)
{
  const StrataReadingRow *look = &entry->recorded->last_blocked;
  StrataRange life = strata_thread_entry_get_life (entry);
  gboolean is_last = look->time >= seen->start && look->time <= seen->end;
  StrataBlockingCall call = { seen->start, MIN (seen->end, life.end), seen->address,    .thread = entry->thread,
                              seen->stack, .core = seen->core,        .source = source, .activity = seen->activity };

  call.primitive = is_last && (guint64) look->primitive <= STRATA_ON_SIGNAL ? look->primitive : STRATA_ON_UNKNOWN;
  if (source == STRATA_BLOCKING_POLLED && seen->activity == STRATA_ACTIVITY_SLEEP_CHILD)
    call.primitive = STRATA_ON_CHILD_END;
  call.never_ended = is_last && seen->end >= life.end - LONGEST_DYING && call.primitive != STRATA_ON_CHILD_END;
  if (seen->start >= life.start && seen->start < life.end)
    g_array_append_val (self->blocking_calls, call);
}

/* Without the library, polls still show who waits for a child, and who is stuck on a lock. */
static void
add_seen_calls (StrataRecordingReader *self, const StrataThreadEntry *entry)
{
  const StrataRecordedThread *thread = entry->recorded;
  const GArray *waits = thread->history.waits, *counts = thread->history.counts;

  for (guint i = 0; i < thread->open_calls->len; i++)
    add_seen_call (self, entry, strata_stretch_at (thread->open_calls, i), STRATA_BLOCKING_UNFINISHED);
  for (guint i = 0; i < waits->len && !strata_note_is_set (&entry->image->notes[STRATA_NOTE_TRACED]); i++)
    {
      StrataStretch wait = *strata_stretch_at (waits, i);
      gsize next = strata_count_at_most (&g_array_index (counts, StrataCounts, 0).time, counts->len,
                                         sizeof (StrataCounts), wait.start);

      wait.end = next < counts->len ? g_array_index (counts, StrataCounts, next).time : thread->history.life.end;
      if (wait.activity == STRATA_ACTIVITY_SLEEP_CHILD || (i + 1 == waits->len && thread->last_blocked.holder != 0))
        add_seen_call (self, entry, &wait, STRATA_BLOCKING_POLLED);
    }
}

static void
take_wake (const StrataRecordingReader *self, StrataSleep *sleep)
{
  const StrataWake *wake = g_steal_pointer (&sleep->wake);
  StrataWait *wait = &sleep->wait;

  wait->waker = wake->thread;
  wait->waker_stack = wake->stack;
  wait->woken = wake->is_end ? strata_thread_entry_get_life (strata_recording_get_entry_of (self, wake->thread)).end
                : wake->time > wait->start ? wake->time
                                           : wake->until;
  wait->woken = MIN (wait->woken, sleep->resumed);
  sleep->follows_end = wake->is_end;
  sleep->is_certain |= wake->is_end && wake->until >= sleep->resumed && wake->until - sleep->resumed < LONGEST_REAPING;
}

/* A wait in a signal handler, or in a task, lies within another, which then begins after it. */
static void
add_to_histories (const StrataRecordingReader *self, GArray *sleeps)
{
  for (guint i = 0; i < sleeps->len; i++)
    {
      StrataSleep *sleep = &g_array_index (sleeps, StrataSleep, i);
      StrataWait *wait = &sleep->wait;
      const StrataThreadEntry *entry = strata_recording_get_entry_of (self, wait->thread);
      StrataRange life = strata_thread_entry_get_life (entry);

      wait->start = MAX (wait->start, i > 0 && sleep[-1].wait.thread == wait->thread ? sleep[-1].wait.end : life.start);
      wait->end = MAX (wait->start, MIN (wait->end, life.end));
      if (wait->waker == STRATA_NONE || wait->woken <= wait->start || wait->woken > wait->end)
        continue;
      g_array_append_vals (entry->recorded->history.handovers, &(StrataHandover){ wait->end, wait->stack }, 1);
      g_array_append_vals (strata_recording_get_entry_of (self, wait->waker)->recorded->history.handovers,
                           &(StrataHandover){ wait->woken, wait->waker_stack }, 1);
      g_array_append_vals (
          entry->recorded->history.wakeups,
          &(StrataWakeup){ wait->reason == STRATA_AWAITS_OPENMP ? wait->woken : wait->start, wait->woken, wait->end },
          1);
    }
}

GArray *
strata_recording_match_wakes (StrataRecordingReader *self)
{
  StrataRecordedWakes wakes;
  GArray *sleeps;

  STRATA_FOR_EACH_THREAD (self, entry)
    add_seen_calls (self, entry);
  sort_by_thread (&self->blocking_calls, offsetof (StrataBlockingCall, start), offsetof (StrataBlockingCall, thread));
  strata_recorded_wakes_init (&wakes, self);
  strata_recording_classify_futexes (self, &wakes);
  strata_recording_find_event_loops (self);
  sleeps = strata_recording_list_sleeps (self, &wakes);
  strata_recording_find_lock_holders (self, &wakes, sleeps);
  for (guint i = 0; i < sleeps->len; i++)
    if (g_array_index (sleeps, StrataSleep, i).wake != NULL)
      take_wake (self, &g_array_index (sleeps, StrataSleep, i));
  if (self->run.flags & STRATA_RUN_WAKES)
    strata_recording_add_births (self, &wakes, sleeps);
  strata_recording_add_openmp_waits (self, &wakes, sleeps);
  strata_recorded_wakes_clear (&wakes);
  sort_by_thread (&sleeps, offsetof (StrataSleep, wait.end), offsetof (StrataSleep, wait.thread));
  add_to_histories (self, sleeps);
  return sleeps;
}

/* For ranges that come in order. *@next is the first span that may end after the start of @time. */
static gint64
sum_blocked (const StrataRecordedThread *thread, guint *next, StrataRange time)
{
  const StrataStateSpan *spans = (const StrataStateSpan *) thread->spans->data;
  gint64 sum = 0;

  while (*next < thread->spans->len && spans[*next].end <= time.start)
    ++*next;
  for (guint i = *next; i < thread->spans->len && time.start < time.end; time.start = spans[i++].end)
    if (strata_activity_is_blocked (spans[i].activity) && spans[i].activity != STRATA_ACTIVITY_STOPPED)
      sum += MIN (spans[i].end, time.end) - time.start;
  return sum;
}

/* Returns whether the wake is possible. */
static gboolean
date_wake (const StrataProfile *profile, StrataSleep *sleep)
{
  StrataWait *wait = &sleep->wait;
  const StrataThread *waker = strata_profile_get_thread (profile, wait->waker);

  wait->woken = MIN (sleep->follows_end ? sleep->resumed : wait->woken, MIN (waker->end, wait->end));
  if (wait->reason >= STRATA_AWAITS_START)
    return wait->woken >= waker->start;
  return wait->waker != wait->thread && wait->woken >= waker->start && wait->woken > wait->start;
}

/* The run ends with the command, unless a process that it has left behind was waited for. */
static guint32
find_last_thread (const StrataRecordingReader *self)
{
  const StrataRecordedImage *last = NULL;

  STRATA_FOR_EACH_IMAGE (self, image)
    if (image->ending != NULL && !strata_note_is_set (&image->notes[STRATA_NOTE_OUTLIVES])
        && (last == NULL
            || strata_recorded_image_get_process (self, image)->end
                   >= strata_recorded_image_get_process (self, last)->end))
      last = image;
  return last != NULL ? last->ending->thread : STRATA_NONE;
}

void
strata_recording_add_waits (StrataRecordingReader *self, GArray *sleeps)
{
  StrataRun *run = strata_profile_get_run (self->profile, self->run_index);

  for (guint i = 0, next_span = 0; i < sleeps->len; i++)
    {
      StrataSleep *sleep = &g_array_index (sleeps, StrataSleep, i);
      StrataWait *wait = &sleep->wait;
      const StrataRecordedThread *thread = strata_recording_get_entry_of (self, wait->thread)->recorded;

      next_span = i > 0 && sleep[-1].wait.thread == wait->thread ? next_span : 0;

      gboolean has_blocked = sum_blocked (thread, &next_span, (StrataRange){ wait->start, wait->end }) > 0;
      if (wait->waker != STRATA_NONE && date_wake (self->profile, sleep)
          && (sleep->is_certain
              || sum_blocked (thread, &next_span, (StrataRange){ wait->woken, wait->end }) <= STRATA_LONGEST_WAKING))
        wait->ending = STRATA_ENDING_WOKEN;
      else
        {
          wait->waker = STRATA_NONE;
          wait->waker_stack = STRATA_EMPTY_STACK;
        }
      if (has_blocked || wait->waker != STRATA_NONE)
        g_array_append_vals (self->profile->waits, wait, 1);
    }

  /* A job ends with its last rank. */
  guint32 last = (self->run.flags & STRATA_RUN_WAKES) ? find_last_thread (self) : STRATA_NONE;
  if (last != STRATA_NONE
      && (!run->has_wakers
          || strata_profile_get_thread (self->profile, last)->end
                 > strata_profile_get_thread (self->profile, run->last_thread)->end))
    {
      run->last_thread = last;
      run->has_wakers = TRUE;
    }
}
