#include "record/sources/skid.h"

#define RECENT_TICK 100000000

static gboolean
is_in_series (const StrataSkid *self, const StrataTask *task)
{
  return task->slot != NULL && task->slot->n_brief_calls != self->n_brief_calls;
}

/* Whether the next of its calls is overdue. */
static gboolean
has_series_ended (const StrataSkid *self, const StrataTask *task)
{
  gint64 last = CLAMP (task->slot->last_call_end, self->seen_at, G_MAXINT64 / 4);
  gint64 n_calls = MAX (task->slot->n_brief_calls - self->n_brief_calls, 1);

  return self->interrupted_at - last > 2 * (last - self->seen_at) / n_calls;
}

static void
remember (StrataTask *task, const StrataTickRow *tick, gint64 now)
{
  task->between_calls = *tick;
  task->between_calls.time = now;
}

/* In a series of brief calls, dropping the tick would give the time between them to other functions. */
gboolean
strata_skid_replace_tick (const StrataSkid *self, const StrataTask *task, StrataTickRow *tick, gint64 now)
{
  if (!is_in_series (self, task) || now - task->between_calls.time >= RECENT_TICK)
    return FALSE;
  *tick = task->between_calls;
  return TRUE;
}

gboolean
strata_skid_correct_tick (const StrataSkid *self, StrataTask *task, StrataTickRow *tick, gint64 now)
{
  gint64 start = task->slot != NULL ? task->slot->call_start : 0;

  if (start == 0 || start <= self->seen_at - STRATA_SHORTEST_WAIT)
    {
      if (is_in_series (self, task) && !has_series_ended (self, task))
        remember (task, tick, now);
      return TRUE;
    }
  if (!is_in_series (self, task))
    return FALSE;
  /* Brief waits are not reported, so ticks stand for them. */
  if (task->slot->only_waits)
    task->stopped_call = (StrataRange){ start, now };
  else if (!strata_skid_replace_tick (self, task, tick, now))
    remember (task, tick, now);
  return TRUE;
}
