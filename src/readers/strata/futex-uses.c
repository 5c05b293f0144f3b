#include "readers/strata/futex-uses.h"

#include "base/sort.h"

typedef struct
{
  gint64 value;
  gboolean has_other_values;
  guint n_waits;
  guint n_waits_by_wakers;
} Use;

static gboolean
is_futex_wait (const StrataBlockingCall *call)
{
  return call->primitive == STRATA_ON_FUTEX && call->source == STRATA_BLOCKING_WAIT;
}

static StrataPair
get_key (const StrataRecordingReader *self, const StrataBlockingCall *call)
{
  return strata_object_queue_key (STRATA_ON_FUTEX, strata_recording_get_entry_of (self, call->thread)->image,
                                  call->object, call->key);
}

/* A lock always has the same value while it is contended, and whoever has waited for it releases it later. */
static StrataActivity
classify (const Use *use, StrataActivity as_called)
{
  if (use->has_other_values || use->value == 0)
    return STRATA_ACTIVITY_LOCK_CONDITION;
  return as_called == STRATA_ACTIVITY_LOCK_MUTEX || 2 * use->n_waits_by_wakers > use->n_waits
             ? STRATA_ACTIVITY_LOCK_MUTEX
             : STRATA_ACTIVITY_LOCK_CONDITION;
}

static void
set_activity (StrataRecordingReader *self, StrataBlockingCall *call, StrataActivity activity)
{
  const GArray *all = strata_recording_get_entry_of (self, call->thread)->recorded->history.calls;
  StrataStretch *calls = (StrataStretch *) all->data;

  for (gsize i = all->len > 0 ? strata_count_at_most (&calls->start, all->len, sizeof *calls, call->start) : 0;
       i-- > 0 && calls[i].start == call->start;)
    if (calls[i].activity == call->activity)
      calls[i].activity = activity;
  call->activity = activity;
}

void
strata_recording_classify_futexes (StrataRecordingReader *self, const StrataRecordedWakes *wakes)
{
  StrataBlockingCall *calls = (StrataBlockingCall *) self->blocking_calls->data;
  g_autoptr (GArray) uses = g_array_new (FALSE, TRUE, sizeof (Use));
  g_auto (StrataInterner) futexes = { 0 };

  for (guint i = 0; i < self->blocking_calls->len; i++)
    if (is_futex_wait (&calls[i]))
      {
        StrataPair key = get_key (self, &calls[i]);
        guint32 id = strata_interner_add (&futexes, key.a, key.b),
                queue = strata_interner_find (&wakes->queues.keys, key.a, key.b);
        Use *use = &g_array_index (g_array_set_size (uses, futexes.len), Use, id);

        use->has_other_values |= use->n_waits++ > 0 && use->value != calls[i].detail;
        use->value = calls[i].detail;
        use->n_waits_by_wakers += strata_interner_find (&wakes->futex_wakers, queue, calls[i].thread) != STRATA_NONE;
      }
  for (guint i = 0; i < self->blocking_calls->len && uses->len > 0; i++)
    if (is_futex_wait (&calls[i]))
      {
        StrataPair key = get_key (self, &calls[i]);

        set_activity (
            self, &calls[i],
            classify (&g_array_index (uses, Use, strata_interner_find (&futexes, key.a, key.b)), calls[i].activity));
      }
}
