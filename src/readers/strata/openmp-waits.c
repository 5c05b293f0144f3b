#include "readers/strata/openmp-waits.h"

#include "base/sort.h"
#include "profile/runtimes.h"
#include "readers/strata/event-rows.h"

#define MOST_TICKS_SEARCHED 100000

typedef struct
{
  const StrataRecordedWakes *wakes;
  GArray *sleeps;
} Reading;

/* Whether the stack ends in the program's own code, such as a task, and not in the runtime that spins. */
static gboolean
is_work (const StrataProfile *profile, guint32 stack)
{
  for (; stack != STRATA_EMPTY_STACK; stack = strata_profile_get_stack_caller (profile, stack))
    {
      guint32 index = strata_profile_get_frame (profile, strata_profile_get_stack_frame (profile, stack))->object;
      const StrataObject *object = index != STRATA_NONE ? strata_profile_get_object (profile, index) : NULL;

      if (object == NULL || object->is_collector || strata_object_is_openmp (object))
        return FALSE;
      if (!strata_object_is_system (object))
        return TRUE;
    }
  return FALSE;
}

/* The last tick of work in @time, or NULL. */
static const StrataTick *
find_last_work (const StrataProfile *profile, const GArray *all, StrataRange time)
{
  const StrataTick *ticks = (const StrataTick *) all->data;
  gsize end = all->len > 0 ? strata_count_at_most (&ticks->time, all->len, sizeof *ticks, time.end) : 0;

  for (gsize i = end; i-- > 0 && ticks[i].time > time.start && end - i < MOST_TICKS_SEARCHED;)
    if (is_work (profile, ticks[i].stack))
      return &ticks[i];
  return NULL;
}

static void
take_wait (StrataRecordingReader *reader, const StrataThreadEntry *entry, gint64 time, gpointer columns, gpointer data)
{
  const gint64 recently = 10000000;
  const Reading *self = data;
  const StrataOpenMPWaitRow *row = columns;

  if (row->length > time || row->since_wake < 0 || row->since_wake >= row->length)
    return;

  StrataSleep sleep = { strata_wait_new (entry->thread, STRATA_EMPTY_STACK, (StrataRange){ time - row->length, time },
                                         STRATA_AWAITS_OPENMP),
                        time, .call = STRATA_NONE };
  StrataWait *wait = &sleep.wait;
  const StrataTick *task =
      find_last_work (reader->profile, entry->recorded->history.ticks, (StrataRange){ wait->start, time });

  wait->start = task != NULL ? task->time : wait->start;
  wait->woken = time - row->since_wake;
  wait->waker = strata_recorded_wakes_find_thread (self->wakes, row->waker, wait->woken);
  if (wait->waker == STRATA_NONE || wait->woken <= wait->start)
    return;

  const StrataTick *work =
      find_last_work (reader->profile, strata_recording_get_entry_of (reader, wait->waker)->recorded->history.ticks,
                      (StrataRange){ wait->woken - recently, wait->woken });
  wait->waker_stack = work != NULL ? work->stack : STRATA_EMPTY_STACK;
  g_array_append_val (self->sleeps, sleep);
}

void
strata_recording_add_openmp_waits (StrataRecordingReader *reader, const StrataRecordedWakes *wakes, GArray *sleeps)
{
  strata_recording_for_each_row (reader, STRATA_BLOCK_OPENMP_WAIT, take_wait, &(Reading){ wakes, sleeps }, NULL);
}
