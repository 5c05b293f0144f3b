#include "readers/strata/wait-events.h"

#include "base/sort.h"
#include "readers/common/span-events.h"
#include "readers/strata/sleeps.h"

static void
add_event (StrataChunkBuilder *builder, const StrataBlockingCall *call, StrataWaitReason reason, guint32 wait)
{
  strata_chunk_builder_set (builder, STRATA_FIELD_TIME, call->end);
  strata_chunk_builder_set (builder, STRATA_FIELD_DURATION, call->end - call->start);
  strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, call->thread);
  strata_chunk_builder_set (builder, STRATA_FIELD_STACK, call->stack);
  strata_chunk_builder_set (builder, STRATA_FIELD_CPU, call->core);
  strata_chunk_builder_set (builder, STRATA_FIELD_ADDRESS, call->object);
  strata_chunk_builder_set (builder, STRATA_FIELD_ESTIMATED, call->source != STRATA_BLOCKING_WAIT);
  strata_chunk_builder_set (builder, STRATA_FIELD_TYPE, call->activity);
  strata_chunk_builder_set (builder, STRATA_FIELD_REASON, reason);
  strata_chunk_builder_set (builder, STRATA_FIELD_WAIT, wait);
  strata_chunk_builder_next (builder);
}

static void
add_call (const StrataProfile *profile, StrataChunkBuilder *builder, const StrataBlockingCall *call)
{
  const StrataWait *last =
      strata_waits_find_last_within (profile->waits, call->thread, (StrataRange){ call->start, call->end });

  add_event (builder, call, strata_blocking_call_get_reason (call),
             last != NULL && last->end > last->start ? last - strata_profile_get_wait (profile, 0) + 1 : 0);
}

static guint
count_calls_before (const GArray *calls, guint32 thread)
{
  guint low = 0, high = calls->len;

  while (low < high)
    if (g_array_index (calls, StrataBlockingCall, (low + high) / 2).thread < thread)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}

void
strata_recording_add_wait_events (const StrataRecordingReader *reader, const StrataThreadEntry *entry,
                                  StrataChunkBuilder *builder)
{
  const GArray *calls = reader->blocking_calls;
  guint next = count_calls_before (calls, entry->thread), end = count_calls_before (calls, entry->thread + 1);
  StrataSpanCursor cursor = strata_span_cursor_new (reader->profile, entry->thread, entry->recorded->spans);
  gint64 covered = -1;

  for (gboolean has_span = TRUE; has_span;)
    {
      const StrataStateSpan *span = &cursor.span;

      has_span = strata_span_cursor_next (&cursor);
      for (; next < end && (!has_span || g_array_index (calls, StrataBlockingCall, next).start < span->end); next++)
        {
          const StrataBlockingCall *call = &g_array_index (calls, StrataBlockingCall, next);

          if (strata_activities[call->activity].state != STRATA_STATE_LOCK || call->source == STRATA_BLOCKING_POLLED)
            continue;
          add_call (reader->profile, builder, call);
          covered = MAX (covered, call->end);
        }
      if (has_span && strata_activities[span->activity].state == STRATA_STATE_LOCK && cursor.start >= covered)
        add_event (builder,
                   &(StrataBlockingCall){ cursor.start, span->end, span->address, .thread = entry->thread, span->stack,
                                          .core = span->core, .source = STRATA_BLOCKING_POLLED,
                                          .activity = span->activity },
                   cursor.reason, cursor.wait);
    }
}
