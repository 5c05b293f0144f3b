#include "profile/waits.h"

#include <glib/gi18n-lib.h>

const StrataTerm strata_wait_reasons[] = {
  { "unknown", N_ ("Unknown") },
  { "mutex", N_ ("Mutex") },
  { "rwlock", N_ ("Read-Write Lock") },
  { "condition", N_ ("Condition") },
  { "semaphore", N_ ("Semaphore") },
  { "barrier", N_ ("Barrier") },
  { "futex", N_ ("Futex") },
  { "openmp", N_ ("OpenMP Team") },
  { "thread", N_ ("End of a Thread") },
  { "child", N_ ("Child Process") },
  { "pipe", N_ ("Pipe") },
  { "socket", N_ ("Socket") },
  { "connection", N_ ("New Connection") },
  { "eventfd", N_ ("Eventfd") },
  { "descriptors", N_ ("Descriptors") },
  { "device", N_ ("Device") },
  { "filelock", N_ ("File Lock") },
  { "signal", N_ ("Signal") },
  { "timer", N_ ("Timer") },
  { "disk", N_ ("Disk") },
  { "page", N_ ("Page Fault") },
  { "stopped", N_ ("Stopped") },
  { "start", N_ ("Start") },
  { "exec", N_ ("Exec") },
};

const StrataTerm strata_wait_endings[] = {
  { "unknown", N_ ("unknown") }, { "woken", N_ ("another thread") }, { "timer", N_ ("a timer") },
  { "disk", N_ ("the disk") },   { "outside", N_ ("the outside") },  { "never", N_ ("never woken") },
};

StrataWaitReason
strata_activity_get_wait_reason (StrataActivity activity)
{
  static const guint8 reasons[STRATA_N_ACTIVITIES] = {
    [STRATA_ACTIVITY_TEXT_FAULT] = STRATA_AWAITS_PAGE,
    [STRATA_ACTIVITY_DATA_FAULT] = STRATA_AWAITS_PAGE,
    [STRATA_ACTIVITY_KERNEL_FAULT] = STRATA_AWAITS_PAGE,
    [STRATA_ACTIVITY_LOCK] = STRATA_AWAITS_FUTEX,
    [STRATA_ACTIVITY_LOCK_MUTEX] = STRATA_AWAITS_MUTEX,
    [STRATA_ACTIVITY_LOCK_CONDITION] = STRATA_AWAITS_CONDITION,
    [STRATA_ACTIVITY_LOCK_JOIN] = STRATA_AWAITS_THREAD,
    [STRATA_ACTIVITY_SLEEP_DISK] = STRATA_AWAITS_DISK,
    [STRATA_ACTIVITY_SLEEP_PIPE] = STRATA_AWAITS_DESCRIPTORS,
    [STRATA_ACTIVITY_SLEEP_TIMER] = STRATA_AWAITS_TIMER,
    [STRATA_ACTIVITY_SLEEP_CHILD] = STRATA_AWAITS_CHILD,
    [STRATA_ACTIVITY_STOPPED] = STRATA_AWAITS_RESUMING,
  };

  return reasons[activity];
}

StrataWaitReason
strata_span_get_wait_reason (StrataActivity activity, gint64 field)
{
  return field != STRATA_AWAITS_UNKNOWN ? field : strata_activity_get_wait_reason (activity);
}

StrataWaitEnding
strata_wait_reason_get_ending (StrataWaitReason reason)
{
  static const guint8 endings[STRATA_N_WAIT_REASONS] = {
    [STRATA_AWAITS_DEVICE] = STRATA_ENDING_OUTSIDE,
    [STRATA_AWAITS_TIMER] = STRATA_ENDING_TIMER,
    [STRATA_AWAITS_DISK] = STRATA_ENDING_DISK,
    [STRATA_AWAITS_PAGE] = STRATA_ENDING_DISK,
  };

  return endings[reason];
}

guint
strata_waits_count_begun (const GArray *waits, guint32 thread, gint64 time)
{
  guint low = 0, high = waits->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const StrataWait *wait = &g_array_index (waits, StrataWait, middle);

      if (wait->thread < thread || (wait->thread == thread && wait->start <= time))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const StrataWait *
strata_waits_list_of_thread (const GArray *waits, guint32 thread, guint *n)
{
  guint first = strata_waits_count_begun (waits, thread, G_MININT64);

  *n = strata_waits_count_begun (waits, thread, G_MAXINT64) - first;
  return *n > 0 ? &g_array_index (waits, StrataWait, first) : NULL;
}

const StrataWait *
strata_waits_find_last_within (const GArray *waits, guint32 thread, StrataRange time)
{
  guint n_begun = strata_waits_count_begun (waits, thread, time.end - 1);
  const StrataWait *last = n_begun > 0 ? &g_array_index (waits, StrataWait, n_begun - 1) : NULL;

  return last != NULL && last->thread == thread && last->start >= time.start ? last : NULL;
}
