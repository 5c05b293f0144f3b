#include "readers/common/span-events.h"

#include "base/sort.h"

#define SAMPLE_PERIOD 100000000
#define SAMPLES_ALWAYS_ALLOWED 100000

StrataSpanCursor
strata_span_cursor_new (const StrataProfile *profile, guint32 thread, const GArray *spans)
{
  const GArray *waits = profile->waits;
  StrataRange life = { strata_profile_get_thread (profile, thread)->start,
                       strata_profile_get_thread (profile, thread)->end };
  gsize n_past = spans->len > 0 ? strata_count_at_most (&g_array_index (spans, StrataStateSpan, 0).end, spans->len,
                                                        sizeof (StrataStateSpan), life.start)
                                : 0;

  return (StrataSpanCursor){
    { life.start }, .spans = spans, waits, n_past, strata_waits_count_begun (waits, thread, -1), thread, life.end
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

gint64
strata_choose_sample_period (double lives, guint64 n_records)
{
  return SAMPLE_PERIOD * (1 + (gint64) (lives / SAMPLE_PERIOD / (SAMPLES_ALWAYS_ALLOWED + (double) n_records)));
}

void
strata_add_empty_samples (StrataProfile *profile, guint32 index, gint64 period)
{
  StrataProcess *process = strata_profile_get_process (profile, index);
  const char *periodic = strata_profile_intern (profile, "periodic");

  process->first_sample = profile->samples->len;
  process->n_samples = MAX ((process->end - process->start + period - 1) / period, 1);
  for (guint i = 0; i < process->n_samples; i++)
    {
      gboolean is_last = i + 1 == process->n_samples;
      StrataSample sample = { index,
                              i + 1,
                              i > 0 ? periodic : strata_profile_intern (profile, "collector_open_experiment"),
                              is_last ? strata_profile_intern (profile, "collector_close_experiment") : periodic,
                              process->start + i * period,
                              is_last ? process->end : process->start + (i + 1) * period };

      for (guint state = 0; state < STRATA_N_STATES; state++)
        sample.states[state] = process->sampled_states & 1u << state ? 0 : STRATA_NOT_RECORDED;
      for (guint usage = 0; usage < STRATA_N_USAGES; usage++)
        sample.usage[usage] = STRATA_NOT_RECORDED;
      g_array_append_val (profile->samples, sample);
    }
}

StrataSample *
strata_find_periodic_sample (const StrataProfile *profile, guint32 index, gint64 period, gint64 time)
{
  const StrataProcess *process = strata_profile_get_process (profile, index);

  return strata_profile_get_sample (profile, process->first_sample
                                                 + CLAMP ((time - process->start) / period, 0, process->n_samples - 1));
}

void
strata_add_span_events (StrataProfile *profile, guint32 thread, const GArray *spans, gint64 period,
                        StrataChunkBuilder *builder)
{
  StrataSpanCursor cursor = strata_span_cursor_new (profile, thread, spans);
  StrataSample *sample = strata_find_periodic_sample (profile, builder->process, period, cursor.span.end);

  while (strata_span_cursor_next (&cursor))
    {
      const StrataStateSpan *span = &cursor.span;
      gint64 time = cursor.start;
      StrataState state = strata_activities[span->activity].state;

      strata_chunk_builder_set (builder, STRATA_FIELD_TIME, span->end);
      strata_chunk_builder_set (builder, STRATA_FIELD_DURATION, span->end - time);
      strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, thread);
      strata_chunk_builder_set (builder, STRATA_FIELD_STACK, span->stack);
      strata_chunk_builder_set (builder, STRATA_FIELD_CPU, span->core != STRATA_UNKNOWN_CORE ? span->core : -1);
      strata_chunk_builder_set (builder, STRATA_FIELD_TYPE, state);
      strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY, span->activity);
      strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, 0);
      strata_chunk_builder_set (builder, STRATA_FIELD_ADDRESS, span->address);
      strata_chunk_builder_set (builder, STRATA_FIELD_ESTIMATED, span->is_estimated);
      strata_chunk_builder_set (builder, STRATA_FIELD_REASON, cursor.reason);
      strata_chunk_builder_set (builder, STRATA_FIELD_WAIT, cursor.wait);
      strata_chunk_builder_next (builder);
      if (sample->states[state] == STRATA_NOT_RECORDED)
        continue;
      for (; span->end > sample->end; time = sample++->end)
        sample->states[state] += sample->end - time;
      sample->states[state] += span->end - time;
    }
}
