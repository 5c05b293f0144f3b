#include "readers/perf/states.h"

#include "base/sort.h"
#include "readers/common/span-events.h"
#include "readers/perf/wait-reasons.h"
#include "readers/perf/wakers.h"

#include <glib/gi18n-lib.h>

#define NEW_ARRAY(Type) g_array_new (FALSE, FALSE, sizeof (Type))

typedef struct
{
  PerfRecording *recording;
  const PerfSchedule *schedule;
  PerfWakers wakers;
  guint8 *gives_ticks;   /* by event */
  gboolean knows_system; /* ticks fall in the kernel too */
  gboolean has_reasons;
  GArray *waits; /* StrataWait; those of one thread are in time order */

  /* The current task. */
  const PerfTask *task;
  StrataThreadHistory history;
  GPtrArray *eras; /* PerfEra, for each of the history's */
  guint era;
} Deriver;

/* Samples only give the stacks of CPU time here. Cycles serve for that if there is no clock event. */
static void
choose_tick_events (Deriver *self)
{
  const PerfEvents *events = &self->recording->header.events;
  gboolean has_clock = FALSE, modes[2] = { FALSE, FALSE };

  for (guint i = 0; i < events->all->len; i++)
    has_clock |= perf_event_is_clock (perf_events_get (events, i));
  for (guint i = 0; i < events->all->len; i++)
    {
      const PerfEvent *event = perf_events_get (events, i);

      self->gives_ticks[i] = has_clock ? perf_event_is_clock (event) : perf_event_counts_cycles (event);
      modes[0] |= self->gives_ticks[i] && !(event->flags & PERF_FLAG_EXCLUDE_USER);
      modes[1] |= self->gives_ticks[i] && !(event->flags & PERF_FLAG_EXCLUDE_KERNEL);
    }
  self->knows_system = modes[0] && modes[1];
}

static void
add_eras_and_ticks (Deriver *self)
{
  for (guint i = 0; i < self->task->eras->len; i++)
    {
      PerfEra *era = self->task->eras->pdata[i];

      if (era->thread == STRATA_NONE)
        continue;
      g_ptr_array_add (self->eras, era);
      g_array_append_vals (
          self->history.eras,
          &(StrataEra){ strata_profile_get_thread (self->recording->profile, era->thread)->start, era->thread }, 1);
      for (guint j = 0; era->counts != NULL && j < era->counts->len; j++)
        {
          const PerfCount *count = &g_array_index (era->counts, PerfCount, j);
          StrataTick tick = { perf_recording_get_time (self->recording, count->time), count->stack,
                              .is_system = count->is_in_kernel, .knows_system = TRUE };

          if (self->gives_ticks[count->event])
            g_array_append_val (self->history.ticks, tick);
        }
    }
  strata_sort_by_time (self->history.ticks);
}

static void
add_mode (Deriver *self, gint64 time, gint16 cpu, StrataRunMode mode)
{
  g_array_append_vals (self->history.switches, &(StrataSwitch){ time, (guint16) cpu, mode }, 1);
}

/* A sleep that reaches across a renaming is a wait of each of the two threads. Returns when the last ended. */
static gint64
add_waits (Deriver *self, StrataRange time, gint64 since, guint32 stack, StrataWaitReason reason, gboolean has_ended)
{
  for (;; self->era++)
    {
      const PerfEra *era = self->eras->pdata[self->era];
      const StrataThread *thread = strata_profile_get_thread (self->recording->profile, era->thread);
      StrataWait wait = strata_wait_new (
          era->thread, stack, (StrataRange){ MAX (time.start, thread->start), MIN (time.end, thread->end) }, reason);
      gboolean is_last = time.end <= thread->end || self->era + 1 == self->eras->len;
      gint64 ready = is_last && has_ended ? perf_wakers_explain (&self->wakers, era, since, &wait) : time.end;

      if (wait.end > wait.start)
        g_array_append_val (self->waits, wait);
      if (is_last)
        return ready;
    }
}

/* For the time from @turn, at which the thread left its CPU, to the next turn or the end of its life. */
static void
add_absence (Deriver *self, const PerfTurn *turn, StrataRange time, gint64 since, gboolean has_ended)
{
  PerfWaitReason why = perf_find_wait_reason (self->recording->profile, turn->stack, turn->activity);
  gint64 ready = time.start;

  if (time.end <= time.start)
    return;
  g_array_append_vals (self->history.calls,
                       &(StrataStretch){ time.start, time.end, 0, turn->stack, (guint16) turn->cpu, why.activity }, 1);
  if (turn->kind == PERF_TURN_OUT)
    {
      self->has_reasons |= why.has_names;
      ready = add_waits (self, time, since, turn->stack, why.reason, has_ended);
      add_mode (self, time.start, turn->cpu, STRATA_MODE_OFF);
    }
  if (ready < time.end)
    add_mode (self, ready, turn->cpu, STRATA_MODE_PREEMPTED);
}

/* What the thread must have been doing before its @first turn, which may be NULL. */
static PerfTurn
infer_turn_before (const Deriver *self, const PerfTurn *first)
{
  const PerfTask *task = self->task;
  gboolean is_running =
      first != NULL ? first->kind != PERF_TURN_IN
                    : task->has_execed || task->end != 0 || ((const PerfEra *) self->eras->pdata[0])->counts != NULL;

  return (PerfTurn){ 0, STRATA_EMPTY_STACK, (gint16) (first != NULL ? first->cpu : -1),
                     is_running         ? PERF_TURN_IN
                     : task->start != 0 ? PERF_TURN_PREEMPTED
                                        : PERF_TURN_OUT,
                     STRATA_ACTIVITY_SLEEP };
}

static void
add_turns (Deriver *self, const GArray *turns)
{
  guint n = turns != NULL ? turns->len : 0;
  PerfTurn turn = infer_turn_before (self, n > 0 ? &g_array_index (turns, PerfTurn, 0) : NULL);
  gint64 start = self->task->life.start, since = -1;

  for (guint i = 0; i <= n; i++)
    {
      const PerfTurn *next = i < n ? &g_array_index (turns, PerfTurn, i) : NULL;
      gint64 end = next != NULL ? perf_recording_get_time (self->recording, next->time) : self->task->life.end;

      /* Two turns in one direction mean that records were lost between them. */
      if (next != NULL && (turn.kind == PERF_TURN_IN) == (next->kind == PERF_TURN_IN))
        add_mode (self, start, turn.cpu, STRATA_MODE_UNKNOWN);
      else if (turn.kind == PERF_TURN_IN)
        add_mode (self, start, turn.cpu, STRATA_MODE_RUNNING);
      else
        add_absence (self, &turn, (StrataRange){ start, end }, since, next != NULL);
      turn = next != NULL ? *next : turn;
      since = start;
      start = end;
    }
}

/* The kernel's own threads map no code. Most run too briefly for a tick that would show where they are. */
static gboolean
is_kernel_thread (const Deriver *self)
{
  for (guint i = 0; i < self->history.ticks->len; i++)
    if (!g_array_index (self->history.ticks, StrataTick, i).is_system)
      return FALSE;
  return ((const PerfEra *) self->eras->pdata[self->eras->len - 1])->image->last_mapping == STRATA_NONE;
}

static GArray *
build_spans (Deriver *self, const PerfTask *task)
{
  g_autoptr (GArray) eras = NEW_ARRAY (StrataEra);
  g_autoptr (GArray) calls = NEW_ARRAY (StrataStretch);
  g_autoptr (GArray) switches = NEW_ARRAY (StrataSwitch);
  g_autoptr (GArray) ticks = NEW_ARRAY (StrataTick);
  g_autoptr (GArray) none = NEW_ARRAY (StrataCounts);
  g_autoptr (GPtrArray) own_eras = g_ptr_array_new ();

  self->task = task;
  self->history = (StrataThreadHistory){ task->life, eras, none, calls, none, switches, ticks, none, none };
  self->eras = own_eras;
  self->era = 0;
  add_eras_and_ticks (self);
  perf_wakers_add_births (&self->wakers, task, self->waits);
  add_turns (self, perf_schedule_get_turns (self->schedule, task));

  GArray *spans = strata_build_spans (&self->history);
  gboolean is_in_kernel = is_kernel_thread (self);
  for (guint i = 0; (!self->knows_system || is_in_kernel) && i < spans->len; i++)
    if (strata_activity_is_on_cpu (g_array_index (spans, StrataStateSpan, i).activity))
      g_array_index (spans, StrataStateSpan, i).activity =
          self->knows_system ? STRATA_ACTIVITY_SYSTEM : STRATA_ACTIVITY_CPU;
  return spans;
}

static void
keep_waits (const Deriver *self)
{
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, self->waits->len + 1);

  for (guint i = 0; i < self->waits->len; i++)
    order[i] = (StrataSortEntry){ g_array_index (self->waits, StrataWait, i).thread, i };
  strata_sort_entries (order, self->waits->len);
  for (guint i = 0; i < self->waits->len; i++)
    g_array_append_val (self->recording->profile->waits, g_array_index (self->waits, StrataWait, order[i].item));
}

static void
mark_measured (const Deriver *self, guint32 index)
{
  gboolean has_kernel_states = perf_schedule_has_kernel_states (self->schedule);
  const struct
  {
    const char *id;
    gboolean is_measured;
  } metrics[] = {
    { "total", TRUE },
    { "totalcpu", TRUE },
    { "sleep", TRUE },
    { "wait", TRUE },
    { "user", self->knows_system },
    { "system", self->knows_system },
    { "stop", has_kernel_states },
    { "sleepdisk", has_kernel_states },
    { "lock", self->has_reasons },
    { "sleeppipe", self->has_reasons },
    { "sleeptimer", self->has_reasons },
    { "sleepchild", self->has_reasons },
  };
  StrataProfile *profile = self->recording->profile;
  StrataProcess *process = strata_profile_get_process (profile, index);

  process->has_spans = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (metrics); i++)
    if (metrics[i].is_measured)
      {
        const StrataMetric *metric = strata_profile_find_metric (profile, metrics[i].id);

        strata_profile_set_measured (profile, index, strata_profile_get_metric_index (profile, metric), TRUE);
        process->sampled_states |= 1u << strata_activities[metric->first_category].state;
      }
}

static void
add_events (const Deriver *self, GPtrArray *spans)
{
  const PerfRecording *recording = self->recording;
  StrataProfile *profile = recording->profile;
  gboolean has_cpus = (perf_events_get (&recording->header.events, 0)->sample_type & PERF_SAMPLE_CPU) != 0;
  StrataEvents *events = strata_profile_ensure_events (
      profile, STRATA_KIND_CLOCK, STRATA_SPAN_FIELDS & ~(has_cpus ? 0 : STRATA_FIELD_BIT (STRATA_FIELD_CPU)));
  g_autoptr (StrataChunkBuilder) builder = strata_chunk_builder_new (events->chunks, 0, STRATA_SPAN_FIELDS);
  double lives = 0;

  for (guint i = recording->first_process; i < profile->processes->len; i++)
    lives += (double) (strata_profile_get_process (profile, i)->end - strata_profile_get_process (profile, i)->start);

  gint64 period = strata_choose_sample_period (lives, recording->n_records / 16);
  for (guint i = 0; i < recording->tasks.images->len; i++)
    {
      const PerfImage *image = recording->tasks.images->pdata[i];

      builder->process = image->process;
      for (guint j = 0; j < image->eras->len; j++)
        {
          const PerfEra *era = image->eras->pdata[j];

          if (era->thread == STRATA_NONE)
            continue;
          if (!strata_profile_get_process (profile, image->process)->has_spans)
            {
              mark_measured (self, image->process);
              strata_add_empty_samples (profile, image->process, period);
            }
          if (era->task->has_states)
            strata_add_span_events (profile, era->thread, spans->pdata[era->task->index], period, builder);
        }
      strata_chunk_builder_flush (builder);
    }
}

static void
remark_on_limits (const Deriver *self)
{
  if (!self->wakers.has_wakes)
    perf_recording_warn (self->recording, NOTE, STRATA_CLOCK_KINDS, "wakes-not-recorded", "%s",
                         _ ("Sleep includes the wait for a CPU after each wake-up. Add “-e sched:sched_waking” to "
                            "“perf record” to tell the two apart, and to see who woke whom."));
  if (!self->has_reasons)
    perf_recording_warn (self->recording, NOTE, STRATA_CLOCK_KINDS, "waits-hidden", "%s",
                         _ ("Waits for locks read Sleep, because the recording does not show where in the kernel "
                            "threads waited. Add “-g -e sched:sched_switch” to “perf record”."));
}

void
perf_recording_add_states (PerfRecording *recording, const PerfSchedule *schedule)
{
  g_autofree guint8 *gives_ticks = g_new0 (guint8, recording->header.events.all->len);
  g_autoptr (GArray) waits = NEW_ARRAY (StrataWait);
  g_autoptr (GPtrArray) spans = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  Deriver self = { recording, schedule, .gives_ticks = gives_ticks, .waits = waits };
  StrataRun *run = strata_profile_get_run (recording->profile, recording->run);

  choose_tick_events (&self);
  perf_wakers_init (&self.wakers, recording, schedule);
  for (guint i = 0; i < recording->tasks.tasks->len && !g_cancellable_is_cancelled (recording->load->cancellable); i++)
    {
      const PerfTask *task = recording->tasks.tasks->pdata[i];

      g_ptr_array_add (spans, task->has_states ? build_spans (&self, task) : NEW_ARRAY (StrataStateSpan));
    }
  if (spans->len == recording->tasks.tasks->len)
    {
      keep_waits (&self);
      add_events (&self, spans);
      remark_on_limits (&self);
      run->last_thread = perf_wakers_find_last_thread (&self.wakers);
      run->has_wakers = run->last_thread != STRATA_NONE;
    }
  perf_wakers_clear (&self.wakers);
}
