#include "analysis/query/sample-states.h"

#include "analysis/query/measured.h"
#include "analysis/query/scan.h"

#include <glib/gi18n-lib.h>

static gint64
accrued_by (const StrataSample *sample, gint64 value, gint64 time)
{
  if (time >= sample->end)
    return value;
  if (time <= sample->start)
    return 0;
  return (gint64) ((long double) value * (time - sample->start) / (sample->end - sample->start));
}

gint64
strata_sample_clip (const StrataSample *sample, gint64 value, StrataRange range)
{
  if (value == STRATA_NOT_RECORDED || sample->end <= sample->start)
    return value;
  return accrued_by (sample, value, range.end) - accrued_by (sample, value, range.start);
}

static gboolean
sums_spans (const StrataQuery *query, guint32 process)
{
  return strata_profile_get_process (strata_query_get_profile (query), process)->has_spans
         && !strata_settings_follow_gprofng (strata_query_get_settings (query));
}

static gboolean
may_keep (const StrataQuery *query, guint32 index)
{
  const StrataSample *sample = strata_profile_get_sample (strata_query_get_profile (query), index);
  const StrataFilter *filter = strata_query_get_filter (query);
  StrataRange range = strata_query_get_range (query);
  gboolean overlaps = sample->end > sample->start ? MIN (sample->end, range.end) > MAX (sample->start, range.start)
                                                  : sample->end >= range.start && sample->end < range.end;

  return overlaps && (filter == NULL || strata_filter_keeps_sample (filter, index));
}

static void
take_own_counts (StrataSampleState *state, const StrataSample *sample, StrataRange range)
{
  gint64 leftover = MAX (0, sample->end - sample->start);

  for (guint i = 0; i < STRATA_N_STATES; i++)
    {
      state->states[i] = strata_sample_clip (sample, sample->states[i], range);
      leftover -= CLAMP (sample->states[i], 0, leftover);
    }
  state->leftover = strata_sample_clip (sample, leftover, range);
}

static void
begin_samples (StrataSampleStates *self)
{
  const StrataProfile *profile = strata_query_get_profile (self->query);
  const StrataFilter *filter = strata_query_get_filter (self->query);
  gboolean is_finer = filter != NULL && strata_filter_is_finer_than_samples (filter);
  gboolean hides_idle = strata_settings_get (strata_query_get_settings (self->query), STRATA_SETTING_HIDE_IDLE) != 0;
  gboolean follows_gprofng = strata_settings_follow_gprofng (strata_query_get_settings (self->query));
  StrataRange range = strata_query_get_range (self->query);
  guint metrics[STRATA_N_STATES];

  for (guint i = 0; i < STRATA_N_STATES; i++)
    metrics[i] = strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, strata_states[i].id));
  for (guint32 i = 0; i < self->n_samples; i++)
    {
      const StrataSample *sample = strata_profile_get_sample (profile, self->first + i);
      StrataSampleState *state = &self->samples[i];
      gboolean has_spans = sums_spans (self->query, sample->process);

      state->time = (StrataRange){ MAX (sample->start, range.start), MIN (sample->end, range.end) };
      state->is_kept = state->has_usage = !(has_spans && is_finer) && may_keep (self->query, self->first + i);
      for (guint j = 0; has_spans && j < STRATA_N_STATES; j++)
        state->states[j] = strata_profile_measures (profile, sample->process, metrics[j]) ? 0 : STRATA_NOT_RECORDED;
      if (has_spans || !state->is_kept)
        continue;
      take_own_counts (state, sample, range);
      if (is_finer && !follows_gprofng && !strata_query_get_measured (self->query)->in_scope[sample->process])
        state->is_kept = FALSE;
      self->is_unfiltered |= state->is_kept && (is_finer || (hides_idle && state->leftover > 0));
    }
}

static gboolean
has_wanted_spans (const StrataChunk *outline, gpointer data)
{
  const StrataSampleStates *self = data;
  const StrataProcess *process = strata_profile_get_process (strata_query_get_profile (self->query), outline->process);

  return sums_spans (self->query, outline->process) && process->first_sample < self->first + self->n_samples
         && self->first < process->first_sample + process->n_samples;
}

static void
add_spans (StrataBatch *batch, gpointer data)
{
  StrataSampleStates *self = data;
  const gint64 *activities = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *lengths = strata_batch_get_measure (batch, STRATA_MEASURE_DURATION);
  gint64 samples[STRATA_CHUNK_SIZE];

  strata_batch_find_samples (batch, samples);
  for (guint i = 0; i < batch->n_events; i++)
    {
      guint64 index = samples[i] - self->first;

      if (index >= self->n_samples || lengths[i] == 0)
        continue;

      gint64 *sum = &self->samples[index].states[strata_activities[activities[i]].state];
      if (__atomic_load_n (sum, __ATOMIC_RELAXED) != STRATA_NOT_RECORDED)
        __atomic_fetch_add (sum, lengths[i], __ATOMIC_RELAXED);
      __atomic_store_n (&self->samples[index].is_kept, TRUE, __ATOMIC_RELAXED);
    }
}

StrataSampleStates *
strata_sample_states_compute (StrataQuery *query, guint32 first, guint32 n_samples, GCancellable *cancellable,
                              GError **error)
{
  g_autoptr (StrataSampleStates) self = g_new (StrataSampleStates, 1);

  *self = (StrataSampleStates){ strata_query_ref (query), first, n_samples, g_new0 (StrataSampleState, n_samples + 1) };
  begin_samples (self);
  if (!strata_scan_pieces (query, strata_query_get_events (query, STRATA_KIND_CLOCK, 0), STRATA_PERIOD_SAMPLES,
                           has_wanted_spans, add_spans, self, cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
strata_sample_states_free (StrataSampleStates *self)
{
  strata_query_unref (self->query);
  g_free (self->samples);
  g_free (self);
}

const char *
strata_sample_states_get_caveat (void)
{
  return _ ("Without spans of each thread’s states, which “strata record” takes, a sample covers a whole process. Only "
            "filters on time, sample and process narrow it.");
}
