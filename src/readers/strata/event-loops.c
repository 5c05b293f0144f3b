#include "readers/strata/event-loops.h"

#include "base/sort.h"

#define FEWEST_POLLS 8
#define LONG_GAP 20000000

static gboolean
is_poll (const StrataBlockingCall *call)
{
  return call->primitive == STRATA_ON_DESCRIPTORS && call->source == STRATA_BLOCKING_WAIT;
}

static void
examine_thread (StrataProfile *profile, const StrataBlockingCall *first, const StrataBlockingCall *end)
{
  g_autoptr (GArray) gaps = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
  guint32 previous = STRATA_NONE;

  for (const StrataBlockingCall *call = first; call < end; call++)
    {
      if (is_poll (call) && call->stack == previous && call->detail > 0 && call->detail <= call->start)
        g_array_append_vals (gaps, &(StrataSortEntry){ call->detail, call - first }, 1);
      previous = is_poll (call) ? call->stack : previous;
    }
  if (gaps->len < FEWEST_POLLS)
    return;

  const StrataSortEntry *sorted = (StrataSortEntry *) gaps->data;
  strata_sort_entries ((StrataSortEntry *) gaps->data, gaps->len);
  strata_profile_get_thread (profile, first->thread)->has_event_loop = TRUE;
  for (guint i = gaps->len; i-- > 0 && sorted[i].key >= LONG_GAP;)
    {
      const StrataBlockingCall *call = first + sorted[i].item;

      g_array_append_vals (
          profile->loop_gaps,
          &(StrataLoopGap){
              { call->start - call->detail, call->start }, sorted[gaps->len / 2].key, call->thread, call->stack },
          1);
    }
}

void
strata_recording_find_event_loops (StrataRecordingReader *self)
{
  const StrataBlockingCall *calls = (const StrataBlockingCall *) self->blocking_calls->data;

  for (guint first = 0, end = 0; first < self->blocking_calls->len; first = end)
    {
      while (end < self->blocking_calls->len && calls[end].thread == calls[first].thread)
        end++;
      examine_thread (self->profile, calls + first, calls + end);
    }
}
