#include "readers/perf/samples.h"

#define LONGEST_RUN (STRATA_SECOND * 366 * 24 * 60 * 60)
#define MAX_AMOUNT (G_GUINT64_CONSTANT (1) << 50)
#define MAX_SUM (G_GUINT64_CONSTANT (1) << 61)

void
perf_sample_reader_clear (PerfSampleReader *self)
{
  strata_interner_clear (&self->counters);
  g_clear_pointer (&self->counter_values, g_array_unref);
}

/* Stretches the run to hold @time, unless that is impossible. */
static gboolean
admit_time (PerfSampleReader *self, guint64 time)
{
  StrataRange *times = &self->recording->times;

  if (time > G_MAXINT64 / 2 || ABS ((gint64) time - self->usual_time) > LONGEST_RUN)
    {
      self->recording->n_impossible++;
      return FALSE;
    }
  *times = (StrataRange){ MIN (times->start, (gint64) time), MAX (times->end, (gint64) time) };
  return TRUE;
}

static void
add_count (PerfSampleReader *self, PerfEra *era, PerfCount count, const PerfEvent *event, guint64 amount)
{
  if (amount > MAX_AMOUNT || self->sum > MAX_SUM)
    {
      self->recording->n_impossible++;
      return;
    }
  if (era->counts == NULL)
    era->counts = g_array_new (FALSE, FALSE, sizeof count);
  count.event = event->index;
  count.amount = (gint64) amount;
  self->sum += amount;
  g_array_append_val (era->counts, count);
}

/* Each counter of a group has its total so far. One that threads inherit has a total for each of them. */
static void
add_group (PerfSampleReader *self, PerfSample *sample, PerfEra *era, PerfCount count)
{
  if (self->counter_values == NULL)
    self->counter_values = g_array_new (FALSE, TRUE, sizeof (guint64));
  for (guint64 id, value; perf_sample_next_counter (sample, &id, &value);)
    {
      const PerfEvent *event = perf_events_find (&self->recording->header.events, id);
      guint32 index =
          strata_interner_add (&self->counters, id, sample->event->flags & PERF_FLAG_INHERIT ? era->task->index : 0);
      guint64 *latest = &g_array_index (g_array_set_size (self->counter_values, self->counters.len), guint64, index);

      if (event != NULL && value != *latest)
        add_count (self, era, count, event, value - *latest);
      self->recording->n_impossible += event == NULL;
      *latest = value;
    }
}

static gboolean
take_sample (PerfSampleReader *self, const PerfRecord *record)
{
  PerfRecording *recording = self->recording;
  PerfSample sample;

  if (!perf_sample_parse (&sample, &recording->header.events, record))
    return FALSE;

  /* The times of sums off the CPU are invented. */
  gboolean is_off_cpu = perf_event_is_off_cpu (sample.event);
  gboolean has_time = (sample.event->sample_type & PERF_SAMPLE_TIME) && !is_off_cpu;
  gint64 moment = perf_sample_get_moment (&sample, &recording->header.events, record);

  if (has_time && !admit_time (self, sample.time))
    return TRUE;
  if (is_off_cpu && sample.raw.left > 0)
    perf_sample_unpack_raw (&sample);

  PerfEra *era = perf_tasks_ensure_era (&recording->tasks, sample.pid, sample.tid, moment);
  PerfCount count = { has_time ? (gint64) sample.time : PERF_NO_TIME,
                      0,
                      (gint64) sample.address,
                      perf_stacks_get (self->stacks, &sample, era->image, moment),
                      (gint16) MAX (sample.cpu, -1),
                      .is_in_kernel = sample.is_in_kernel };

  recording->n_samples++;
  perf_schedule_take_sample (self->schedule, &sample, era, count.stack);
  if (sample.counters.left > 0 && (sample.event->read_format & PERF_FORMAT_ID))
    add_group (self, &sample, era, count);
  else
    add_count (self, era, count, sample.event, sample.period);
  return TRUE;
}

gboolean
perf_sample_reader_take (PerfRecord *record, gpointer data)
{
  PerfSampleReader *self = data;
  gboolean is_switch = record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE;
  PerfSample trailer;

  if (record->type == PERF_RECORD_SAMPLE)
    return take_sample (self, record);
  if (record->type >= PERF_ATTRIBUTE_RECORD)
    return TRUE;
  if (!perf_sample_parse_trailer (&trailer, &self->recording->header.events, record))
    return FALSE;
  if (trailer.time != 0 && (is_switch || record->type == PERF_RECORD_COMM || record->type == PERF_RECORD_EXIT)
      && admit_time (self, trailer.time) && is_switch)
    perf_schedule_take_switch (self->schedule, record, &trailer);
  return TRUE;
}
