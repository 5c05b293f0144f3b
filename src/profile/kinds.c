#include "profile/kinds.h"

#include <glib/gi18n-lib.h>

const StrataTerm strata_kinds[] = {
  { "clock", N_ ("Clock") },
  { "io", N_ ("I/O") },
  { "heap", N_ ("Heap") },
  { "wait", N_ ("Lock Waits") },
  { "counter", N_ ("Hardware Counters") },
  { "value", N_ ("Summed Values") },
  { "trace", N_ ("Trace") },
};

const StrataTerm strata_states[] = {
  { "user", N_ ("User CPU") },
  { "system", N_ ("System CPU") },
  { "trap", N_ ("Trap CPU") },
  { "textpfault", N_ ("Text Page Fault") },
  { "datapfault", N_ ("Data Page Fault") },
  { "kernelpfault", N_ ("Kernel Page Fault") },
  { "lock", N_ ("User Lock") },
  { "sleep", N_ ("Sleep") },
  { "wait", N_ ("Wait CPU") },
  { "stop", N_ ("Stopped") },
};

const StrataActivityInfo strata_activities[] = {
  { { "cpu", N_ ("CPU") }, STRATA_STATE_USER, FALSE },
  { { "user", N_ ("User CPU") }, STRATA_STATE_USER, FALSE },
  { { "system", N_ ("System CPU") }, STRATA_STATE_SYSTEM, FALSE },
  { { "trap", N_ ("Trap CPU") }, STRATA_STATE_TRAP, FALSE },
  { { "textpfault", N_ ("Text Page Fault") }, STRATA_STATE_TEXT_FAULT, FALSE },
  { { "datapfault", N_ ("Data Page Fault") }, STRATA_STATE_DATA_FAULT, FALSE },
  { { "kernelpfault", N_ ("Kernel Page Fault") }, STRATA_STATE_KERNEL_FAULT, FALSE },
  { { "lock", N_ ("User Lock") }, STRATA_STATE_LOCK, FALSE },
  { { "lockmutex", N_ ("Lock: Mutex") }, STRATA_STATE_LOCK, FALSE },
  { { "lockcond", N_ ("Lock: Condition") }, STRATA_STATE_LOCK, TRUE },
  { { "lockjoin", N_ ("Lock: Join") }, STRATA_STATE_LOCK, TRUE },
  { { "sleep", N_ ("Sleep") }, STRATA_STATE_SLEEP, FALSE },
  { { "sleepdisk", N_ ("Sleep: Disk") }, STRATA_STATE_SLEEP, FALSE },
  { { "sleeppipe", N_ ("Sleep: Pipe or Socket") }, STRATA_STATE_SLEEP, FALSE },
  { { "sleeptimer", N_ ("Sleep: Timer") }, STRATA_STATE_SLEEP, TRUE },
  { { "sleepchild", N_ ("Sleep: Child") }, STRATA_STATE_SLEEP, TRUE },
  { { "wait", N_ ("Wait CPU") }, STRATA_STATE_WAIT_CPU, FALSE },
  { { "stop", N_ ("Stopped") }, STRATA_STATE_STOPPED, FALSE },
};

const StrataTerm strata_operations[] = {
  { "read", N_ ("Read") },   { "write", N_ ("Write") }, { "open", N_ ("Open") },   { "close", N_ ("Close") },
  { "other", N_ ("Other") }, { "sync", N_ ("Sync") },   { "error", N_ ("Error") },
};

const StrataTerm strata_heap_events[] = {
  { "freed", N_ ("Allocation") },
  { "leaked", N_ ("Leak") },
  { "release", N_ ("Release") },
  { "failure", N_ ("Failed Allocation") },
};

StrataActivity
strata_state_to_activity (StrataState state)
{
  StrataActivity activity = STRATA_ACTIVITY_USER;

  g_assert (state < STRATA_N_STATES);
  while (strata_activities[activity].state != state)
    activity++;
  return activity;
}

const StrataTerm *
strata_category_get_term (StrataKind kind, guint category)
{
  switch (kind)
    {
    case STRATA_KIND_CLOCK:
      return &strata_activities[category].term;
    case STRATA_KIND_IO:
      return &strata_operations[category];
    case STRATA_KIND_HEAP:
      return &strata_heap_events[category];
    default:
      return NULL;
    }
}
