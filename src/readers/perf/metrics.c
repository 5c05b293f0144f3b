#include "readers/perf/metrics.h"

#include <glib/gi18n-lib.h>

#define BIT(field) STRATA_FIELD_BIT (STRATA_FIELD_##field)
#define VALUE_FIELDS (BIT (AMOUNT) | BIT (CATEGORY) | BIT (STACK) | BIT (THREAD))
#define TIMED_FIELDS (STRATA_COMMON_FIELDS | VALUE_FIELDS | BIT (TYPE) | BIT (ADDRESS))

typedef struct
{
  PerfRecording *recording;
  StrataChunkBuilder *builders[STRATA_N_KINDS];
  guint *categories;          /* by event */
  const PerfEvent *clocks[2]; /* for the user's code and for the kernel; either may be NULL */
  gint64 idle;
} Adder;

static void
open_kind (Adder *self, StrataKind kind, const PerfEvent *event)
{
  StrataFields fields = kind == STRATA_KIND_VALUE ? VALUE_FIELDS : TIMED_FIELDS;
  StrataEvents *events = strata_profile_ensure_events (
      self->recording->profile, kind, event->sample_type & PERF_SAMPLE_CPU ? fields : fields & ~BIT (CPU));

  if (self->builders[kind] == NULL)
    self->builders[kind] = strata_chunk_builder_new (events->chunks, 0, fields);
}

static void
mark_measured (const Adder *self, const char *id)
{
  StrataProfile *profile = self->recording->profile;
  guint metric = strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, id));

  for (guint32 process = self->recording->first_process; process < profile->processes->len; process++)
    strata_profile_set_measured (profile, process, metric, TRUE);
}

static void
add_metric (Adder *self, const PerfEvent *event, gboolean has_states)
{
  gboolean has_time = (event->sample_type & PERF_SAMPLE_TIME) && !perf_event_is_off_cpu (event);
  StrataKind kind = has_time ? STRATA_KIND_COUNTER : STRATA_KIND_VALUE;
  StrataUnit unit = perf_event_counts_time (event) ? STRATA_UNIT_NS : STRATA_UNIT_COUNT;
  StrataMetric *metric = strata_profile_ensure_own_metric (self->recording->profile, kind, event->name, unit, 0);

  self->categories[event->index] = metric->first_category;
  /* CPU Time says the same. */
  metric->secondary = has_time && perf_event_is_clock (event);
  open_kind (self, kind, event);
  mark_measured (self, metric->id);
  for (guint mode = 0; mode < 2 && metric->secondary && !has_states; mode++)
    if (self->clocks[mode] == NULL && !(event->flags & (mode == 0 ? PERF_FLAG_EXCLUDE_USER : PERF_FLAG_EXCLUDE_KERNEL)))
      self->clocks[mode] = event;
}

static void
add_cpu_time (Adder *self)
{
  const PerfEvent *clock = self->clocks[self->clocks[0] == NULL];
  StrataProfile *profile = self->recording->profile;

  if (clock == NULL)
    return;
  open_kind (self, STRATA_KIND_CLOCK, clock);
  mark_measured (self, "totalcpu");
  for (guint mode = 0; mode < 2; mode++)
    if (self->clocks[mode] != NULL)
      mark_measured (self, mode == 0 ? "user" : "system");
    else
      perf_recording_warn (self->recording, WARNING, STRATA_CLOCK_KINDS, "cpu-partly-recorded", "%s",
                           mode == 0
                               ? _ ("perf sampled only the kernel, so CPU Time leaves out the time in the program.")
                               : _ ("perf did not sample the kernel, so CPU Time leaves out the time in it."));
  for (guint32 process = self->recording->first_process; process < profile->processes->len; process++)
    strata_profile_get_process (profile, process)->tick =
        clock->flags & PERF_FLAG_FREQUENCY ? STRATA_SECOND / (gint64) CLAMP (clock->period, 1, STRATA_SECOND)
                                           : (gint64) MIN (clock->period, G_MAXINT32);
}

static void
append (const Adder *self, StrataKind kind, const PerfEra *era, const PerfCount *count, guint category, guint type)
{
  StrataChunkBuilder *builder = self->builders[kind];

  if (builder == NULL)
    return;
  if (builder->process != era->image->process)
    strata_chunk_builder_flush (builder);
  builder->process = era->image->process;
  strata_chunk_builder_set (builder, STRATA_FIELD_TIME, perf_recording_get_time (self->recording, count->time));
  strata_chunk_builder_set (builder, STRATA_FIELD_DURATION, 0);
  strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, count->amount);
  strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY, category);
  strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, era->thread);
  strata_chunk_builder_set (builder, STRATA_FIELD_STACK, count->stack);
  strata_chunk_builder_set (builder, STRATA_FIELD_CPU, count->cpu);
  strata_chunk_builder_set (builder, STRATA_FIELD_TYPE, type);
  strata_chunk_builder_set (builder, STRATA_FIELD_ADDRESS, kind == STRATA_KIND_COUNTER ? count->address : 0);
  strata_chunk_builder_next (builder);
}

static void
add_counts (Adder *self, const PerfEra *era)
{
  for (guint i = 0; i < era->counts->len; i++)
    {
      const PerfCount *count = &g_array_index (era->counts, PerfCount, i);
      const PerfEvent *clock = self->clocks[count->is_in_kernel];

      if (self->categories[count->event] == STRATA_NONE)
        continue;
      append (self, count->time == PERF_NO_TIME ? STRATA_KIND_VALUE : STRATA_KIND_COUNTER, era, count,
              self->categories[count->event], count->event);
      if (clock == NULL || clock->index != count->event)
        continue;
      if (era->task->tid == PERF_IDLE_TASK)
        self->idle += count->amount;
      else
        append (self, STRATA_KIND_CLOCK, era, count,
                count->is_in_kernel ? STRATA_ACTIVITY_SYSTEM : STRATA_ACTIVITY_USER,
                count->is_in_kernel ? STRATA_STATE_SYSTEM : STRATA_STATE_USER);
    }
}

void
perf_recording_add_metrics (PerfRecording *recording, gboolean has_states)
{
  const PerfEvents *events = &recording->header.events;
  g_autofree guint *categories = g_new (guint, events->all->len);
  Adder self = { recording, .categories = categories };

  for (guint i = 0; i < events->all->len; i++)
    if (perf_event_is_software (perf_events_get (events, i), PERF_COUNT_SW_DUMMY))
      categories[i] = STRATA_NONE;
    else
      add_metric (&self, perf_events_get (events, i), has_states);
  add_cpu_time (&self);
  for (guint i = 0; i < recording->tasks.images->len; i++)
    for (guint j = 0; j < ((PerfImage *) recording->tasks.images->pdata[i])->eras->len; j++)
      {
        PerfEra *era = ((PerfImage *) recording->tasks.images->pdata[i])->eras->pdata[j];

        if (era->counts != NULL)
          add_counts (&self, era);
        g_clear_pointer (&era->counts, g_array_unref);
      }
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if (self.builders[kind] != NULL)
      {
        strata_chunk_builder_flush (self.builders[kind]);
        strata_chunk_builder_free (self.builders[kind]);
      }

  g_autofree char *idle = strata_format_value (STRATA_UNIT_NS, self.idle);
  if (self.idle > 0)
    perf_recording_warn (recording, NOTE, STRATA_CLOCK_KINDS, "idle-left-out",
                         _ ("CPU Time leaves out %s in which CPUs were idle. The clock event's own metric has that "
                            "time under “swapper”."),
                         idle);
}
