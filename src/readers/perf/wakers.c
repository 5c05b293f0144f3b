#include "readers/perf/wakers.h"

/* A thread can be woken while it is still on its way off the CPU. */
#define LONGEST_LEAVING 50000

/* The second half of a key. The first is a task for a wake, and for an end the pid that may wait for it. */
enum
{
  ON_WAKE,
  ON_PROCESS_END,
  ON_THREAD_END,
};

/* The thread of @task at @time: its last that had begun by then. */
static guint32
find_thread (const PerfRecording *recording, const PerfTask *task, gint64 time)
{
  guint32 thread = STRATA_NONE;

  for (guint i = task->eras->len;
       i-- > 0 && (thread == STRATA_NONE || strata_profile_get_thread (recording->profile, thread)->start > time);)
    if (((const PerfEra *) task->eras->pdata[i])->thread != STRATA_NONE)
      thread = ((const PerfEra *) task->eras->pdata[i])->thread;
  return thread;
}

/* A thread's events stop before it wakes those who wait for its end. */
static void
add_end (PerfWakers *self, const PerfTask *task)
{
  gint32 pid = ((const PerfEra *) task->eras->pdata[0])->image->pid;
  StrataPair key = task->tid != pid ? (StrataPair){ (guint32) pid, ON_THREAD_END }
                                    : (StrataPair){ task->creator != NULL ? (guint32) task->creator->image->pid : 0,
                                                    ON_PROCESS_END };

  if (task->has_states && task->end != 0)
    strata_wake_queues_add (
        &self->queues, key,
        (StrataWake){ task->life.end, .thread = find_thread (self->recording, task, task->life.end) });
}

void
perf_wakers_init (PerfWakers *self, const PerfRecording *recording, const PerfSchedule *schedule)
{
  const GArray *wakes = perf_schedule_get_wakes (schedule);

  *self = (PerfWakers){ recording, wakes != NULL };
  for (guint i = 0; wakes != NULL && i < wakes->len; i++)
    {
      const PerfWake *wake = &g_array_index (wakes, PerfWake, i);
      const PerfTask *woken = perf_schedule_find_woken (schedule, wake);
      /* An interrupt only borrows the thread that it finds on the CPU. */
      gboolean is_own = !wake->is_in_interrupt && wake->era->task->has_states && wake->era->task != woken;

      if (woken != NULL)
        strata_wake_queues_add (&self->queues, (StrataPair){ woken->index, ON_WAKE },
                                (StrataWake){ perf_recording_get_time (recording, wake->time),
                                              .thread = is_own ? wake->era->thread : STRATA_NONE, wake->stack });
    }
  for (guint i = 0; wakes != NULL && i < recording->tasks.tasks->len; i++)
    add_end (self, recording->tasks.tasks->pdata[i]);
  strata_wake_queues_close (&self->queues);
}

void
perf_wakers_clear (PerfWakers *self)
{
  strata_wake_queues_clear (&self->queues);
}

static const StrataWake *
find_end (const PerfWakers *self, const PerfEra *era, const StrataWait *wait)
{
  StrataPair key = { (guint32) era->image->pid, wait->reason == STRATA_AWAITS_CHILD ? ON_PROCESS_END : ON_THREAD_END };
  const StrataWake *end = strata_wake_queues_find_latest (&self->queues, key, wait->end);

  if (end == NULL && wait->reason == STRATA_AWAITS_UNKNOWN)
    end = strata_wake_queues_find_latest (&self->queues, (StrataPair){ key.a, ON_PROCESS_END }, wait->end);
  return end != NULL && end->time > MAX (wait->start, wait->end - STRATA_LONGEST_WAKING)
                 && (wait->reason == STRATA_AWAITS_CHILD || wait->reason == STRATA_AWAITS_FUTEX
                     || wait->reason == STRATA_AWAITS_UNKNOWN)
             ? end
             : NULL;
}

gint64
perf_wakers_explain (const PerfWakers *self, const PerfEra *era, gint64 since, StrataWait *wait)
{
  const StrataWake *wake =
      strata_wake_queues_find_latest (&self->queues, (StrataPair){ era->task->index, ON_WAKE }, wait->end);
  gboolean is_seen = wake != NULL && wake->time > MAX (since, wait->start - LONGEST_LEAVING);

  if (!is_seen && (wake = find_end (self, era, wait)) == NULL)
    return wait->end;

  gint64 woken = MIN (MAX (wake->time, wait->start + 1), wait->end);
  const StrataThread *waker =
      wake->thread != STRATA_NONE ? strata_profile_get_thread (self->recording->profile, wake->thread) : NULL;

  if (waker != NULL && wake->thread != wait->thread && woken > wait->start && woken >= waker->start
      && woken <= waker->end)
    {
      wait->woken = woken;
      wait->waker = wake->thread;
      wait->waker_stack = wake->stack;
      wait->ending = STRATA_ENDING_WOKEN;
    }
  /* Giving back a process's memory takes a while after its last event, so that is no time in the queue. */
  return is_seen ? woken : wait->end;
}

void
perf_wakers_add_births (const PerfWakers *self, const PerfTask *task, GArray *waits)
{
  const StrataProfile *profile = self->recording->profile;
  guint32 origin = task->creator != NULL && task->creator->task->has_states
                       ? find_thread (self->recording, task->creator->task, task->life.start)
                       : STRATA_NONE;
  StrataWaitReason reason = STRATA_AWAITS_START;

  for (guint i = 0; self->has_wakes && i < task->eras->len; i++)
    {
      guint32 thread = ((const PerfEra *) task->eras->pdata[i])->thread;

      if (thread == STRATA_NONE)
        continue;

      gint64 start = strata_profile_get_thread (profile, thread)->start;
      StrataWait birth = strata_wait_new (thread, STRATA_EMPTY_STACK, (StrataRange){ start, start }, reason);
      birth.waker = origin;
      birth.ending = STRATA_ENDING_WOKEN;
      birth.woken = origin < thread ? MIN (start, strata_profile_get_thread (profile, origin)->end) : 0;
      if (origin < thread && birth.woken >= strata_profile_get_thread (profile, origin)->start)
        g_array_append_val (waits, birth);
      origin = thread;
      reason = i + 1 < task->eras->len
                       && ((const PerfEra *) task->eras->pdata[i + 1])->image
                              == ((const PerfEra *) task->eras->pdata[i])->image
                   ? STRATA_AWAITS_START
                   : STRATA_AWAITS_EXEC;
    }
}

guint32
perf_wakers_find_last_thread (const PerfWakers *self)
{
  const PerfTask *last = NULL;
  gint64 latest = -1;

  for (guint i = 0; self->has_wakes && i < self->recording->tasks.tasks->len; i++)
    {
      const PerfTask *task = self->recording->tasks.tasks->pdata[i];

      for (guint j = 0; task->has_states && j < task->eras->len; j++)
        {
          const PerfEra *era = task->eras->pdata[j];
          gint64 time = era->counts != NULL ? g_array_index (era->counts, PerfCount, era->counts->len - 1).time : 0;

          if (era->image->is_launched && era->image->pid == task->tid)
            return find_thread (self->recording, task, G_MAXINT64);
          last = time > latest ? task : last;
          latest = MAX (latest, time);
        }
    }
  return last != NULL ? find_thread (self->recording, last, G_MAXINT64) : STRATA_NONE;
}
