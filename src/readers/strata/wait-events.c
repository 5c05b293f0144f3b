#include "readers/strata/wait-events.h"

#include "base/sort.h"
#include "readers/strata/sleeps.h"

StrataSpanCursor
strata_span_cursor_new (const StrataRecordingReader *reader, const StrataThreadEntry *entry)
{
  const GArray *spans = entry->recorded->spans, *waits = reader->profile->waits;
  StrataRange life = strata_thread_entry_get_life (entry);
  gsize n_past = spans->len > 0 ? strata_count_at_most (&g_array_index (spans, StrataStateSpan, 0).end, spans->len,
                                                        sizeof (StrataStateSpan), life.start)
                                : 0;

  return (StrataSpanCursor){
    { life.start }, .spans = spans, waits, n_past, strata_waits_count_begun (waits, entry->thread, -1),
    entry->thread,  life.end
  };
}

static const StrataWait *
find_unfinished_wait (StrataSpanCursor *self)
{
  for (; self->next_wait < self->waits->len; self->next_wait++)
    {
      const StrataWait *wait = &g_array_index (self->waits, StrataWait, self->next_wait);

      if (wait->thread != self->thread)
        break;
      if (wait->end > self->start)
        return wait;
    }
  return NULL;
}

static void
describe_blocked (StrataSpanCursor *self)
{
  const StrataWait *wait = find_unfinished_wait (self);

  self->reason = strata_activity_get_wait_reason (self->span.activity);
  /* A call does not notice that its thread was stopped, or that it met a page fault. */
  if (wait == NULL || self->reason == STRATA_AWAITS_RESUMING || self->reason == STRATA_AWAITS_PAGE)
    return;
  self->span.end = MIN (self->span.end, wait->start > self->start ? wait->start : wait->end);
  if (wait->start > self->start)
    return;
  self->wait = self->next_wait + 1;
  self->reason = wait->reason;
  if (wait->reason == STRATA_AWAITS_OPENMP && strata_activities[self->span.activity].state != STRATA_STATE_SLEEP)
    self->span.activity = STRATA_ACTIVITY_LOCK_CONDITION;
}

gboolean
strata_span_cursor_next (StrataSpanCursor *self)
{
  self->start = self->span.end;
  if (self->next_span == self->spans->len || self->start >= self->end)
    return FALSE;
  self->span = g_array_index (self->spans, StrataStateSpan, self->next_span);
  self->reason = STRATA_AWAITS_UNKNOWN;
  self->wait = 0;
  if (strata_activity_is_blocked (self->span.activity))
    describe_blocked (self);
  self->next_span += self->span.end == g_array_index (self->spans, StrataStateSpan, self->next_span).end;
  return TRUE;
}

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
  StrataSpanCursor cursor = strata_span_cursor_new (reader, entry);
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
