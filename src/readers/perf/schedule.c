#include "readers/perf/schedule.h"

#include "base/sort.h"

#include <glib/gi18n-lib.h>

#define IN_INTERRUPT (0x08 | 0x10)
/* The kernel's states of a thread. Only these low bits are the same in all versions. */
#define STATE_BITS 0xff
#define STATE_UNINTERRUPTIBLE 0x02
#define STATE_STOPPED (0x04 | 0x08)
/* In a recording of whole CPUs, nearly every switch is from the thread that the one before it switched to. */
#define LEAST_CONTINUOUS_SHARE 0.9

typedef enum
{
  ROLE_NONE,
  ROLE_SWITCH,
  ROLE_SWITCH_COUNTER,
  ROLE_WAKE,
} RoleKind;

/* What the samples of an event tell. */
typedef struct
{
  RoleKind kind;
  PerfField current; /* the tid of the sample's own thread */
  PerfField other;   /* that of the next thread, or of the woken one */
  PerfField state;
  PerfField flags;
} Role;

struct _PerfSchedule
{
  PerfRecording *recording;
  Role *roles;             /* by event */
  const PerfEvent *source; /* that has the switches, or NULL */
  gboolean has_records;
  gboolean is_cpu_wide;
  gboolean has_tracepoint;
  GPtrArray *turns;      /* by task, as switch records tell them; some are NULL */
  GPtrArray *departures; /* the same from samples */
  GArray *arrivals;      /* PerfWake: the next thread of each sched_switch */
  GArray *wakes;
  GHashTable *own_tids; /* from the kernel's tids to those in the records */
  gboolean has_other_tids;
  GHashTable *running; /* by CPU, the tid that was last switched to */
  guint64 n_continuous;
  guint64 n_discontinuous;
};

static void
free_turns (gpointer turns)
{
  if (turns != NULL)
    g_array_unref (turns);
}

static const PerfEvent *
find_tracepoint (const PerfEvents *events, const char *name)
{
  for (guint i = 0; i < events->all->len; i++)
    if (perf_event_is_tracepoint (perf_events_get (events, i), name)
        && (perf_events_get (events, i)->sample_type & PERF_SAMPLE_RAW))
      return perf_events_get (events, i);
  return NULL;
}

static void
assign_role (PerfSchedule *self, const PerfEvent *event, RoleKind kind, const char *other)
{
  self->roles[event->index] =
      (Role){ kind, perf_event_find_field (event, "common_pid"), perf_event_find_field (event, other),
              perf_event_find_field (event, "prev_state"), perf_event_find_field (event, "common_flags") };
}

PerfSchedule *
perf_schedule_new (PerfRecording *recording)
{
  const PerfEvents *events = &recording->header.events;
  const PerfEvent *waking = find_tracepoint (events, "sched_waking");
  PerfSchedule *self = g_new (PerfSchedule, 1);

  *self = (PerfSchedule){ recording,
                          g_new0 (Role, events->all->len),
                          find_tracepoint (events, "sched_switch"),
                          .turns = g_ptr_array_new_with_free_func (free_turns),
                          g_ptr_array_new_with_free_func (free_turns),
                          g_array_new (FALSE, FALSE, sizeof (PerfWake)),
                          .own_tids = g_hash_table_new (NULL, NULL),
                          .running = g_hash_table_new (NULL, NULL) };
  self->has_tracepoint = self->source != NULL;
  if (self->has_tracepoint)
    assign_role (self, self->source, ROLE_SWITCH, "next_pid");
  /* sched_wakeup may come from the woken thread's CPU, so it is only the second choice. */
  waking = waking != NULL ? waking : find_tracepoint (events, "sched_wakeup");
  if (waking != NULL)
    {
      assign_role (self, waking, ROLE_WAKE, "pid");
      self->wakes = g_array_new (FALSE, FALSE, sizeof (PerfWake));
    }
  for (guint i = 0; i < events->all->len; i++)
    {
      const PerfEvent *event = perf_events_get (events, i);

      if (!self->has_tracepoint && perf_event_is_software (event, PERF_COUNT_SW_CONTEXT_SWITCHES))
        self->roles[i].kind = ROLE_SWITCH_COUNTER;
      if (event->flags & PERF_FLAG_CONTEXT_SWITCH)
        self->source = event;
    }
  return self;
}

void
perf_schedule_free (PerfSchedule *self)
{
  g_free (self->roles);
  g_ptr_array_unref (self->turns);
  g_ptr_array_unref (self->departures);
  g_array_unref (self->arrivals);
  g_clear_pointer (&self->wakes, g_array_unref);
  g_hash_table_unref (self->own_tids);
  g_hash_table_unref (self->running);
  g_free (self);
}

static void
add_turn (GPtrArray *by_task, const PerfTask *task, PerfTurn turn)
{
  if (task->tid <= PERF_IDLE_TASK)
    return;
  g_ptr_array_set_size (by_task, (int) MAX (by_task->len, task->index + 1));
  if (by_task->pdata[task->index] == NULL)
    by_task->pdata[task->index] = g_array_new (FALSE, FALSE, sizeof (PerfTurn));
  g_array_append_val (by_task->pdata[task->index], turn);
}

void
perf_schedule_take_switch (PerfSchedule *self, const PerfRecord *record, const PerfSample *trailer)
{
  PerfTurnKind kind = !(record->misc & PERF_RECORD_MISC_SWITCH_OUT)        ? PERF_TURN_IN
                      : record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? PERF_TURN_PREEMPTED
                                                                           : PERF_TURN_OUT;

  self->has_records = TRUE;
  self->is_cpu_wide |= record->type == PERF_RECORD_SWITCH_CPU_WIDE;
  add_turn (
      self->turns,
      perf_tasks_ensure_era (&self->recording->tasks, trailer->pid, trailer->tid, (gint64) trailer->time)->task,
      (PerfTurn){ (gint64) trailer->time, STRATA_EMPTY_STACK, (gint16) trailer->cpu, kind, STRATA_ACTIVITY_SLEEP });
}

static guint64
get_field (const PerfSample *sample, PerfField field)
{
  return strata_cursor_peek (sample->raw, field.offset, field.size);
}

static void
check_continuity (PerfSchedule *self, gint32 cpu, gint32 previous, gint32 next)
{
  gpointer expected;

  if (g_hash_table_lookup_extended (self->running, GINT_TO_POINTER (cpu), NULL, &expected))
    ++*(GPOINTER_TO_INT (expected) == previous ? &self->n_continuous : &self->n_discontinuous);
  g_hash_table_insert (self->running, GINT_TO_POINTER (cpu), GINT_TO_POINTER (next));
}

void
perf_schedule_take_sample (PerfSchedule *self, const PerfSample *sample, const PerfEra *era, guint32 stack)
{
  const Role *role = &self->roles[sample->event->index];

  if (role->kind == ROLE_NONE)
    return;

  PerfTurn turn = { (gint64) sample->time, stack, (gint16) sample->cpu, PERF_TURN_OUT, STRATA_ACTIVITY_SLEEP };
  PerfWake wake = { turn.time, (gint32) get_field (sample, role->other),
                    turn.cpu,  (get_field (sample, role->flags) & IN_INTERRUPT) != 0,
                    stack,     era };
  gint32 current = (gint32) get_field (sample, role->current);
  guint64 state = get_field (sample, role->state) & STATE_BITS;

  if (current > 0 && sample->tid >= 0)
    {
      g_hash_table_insert (self->own_tids, GINT_TO_POINTER (current), GINT_TO_POINTER (sample->tid));
      self->has_other_tids |= current != sample->tid;
    }
  if (role->kind == ROLE_WAKE)
    {
      g_array_append_val (self->wakes, wake);
      return;
    }
  if (role->kind == ROLE_SWITCH)
    {
      turn.kind = state == 0 ? PERF_TURN_PREEMPTED : PERF_TURN_OUT;
      turn.activity = state == STATE_UNINTERRUPTIBLE ? STRATA_ACTIVITY_SLEEP_DISK
                      : state & STATE_STOPPED        ? STRATA_ACTIVITY_STOPPED
                                                     : STRATA_ACTIVITY_SLEEP;
      check_continuity (self, sample->cpu, current, wake.tid);
      g_array_append_val (self->arrivals, wake);
    }
  add_turn (self->departures, era->task, turn);
}

const PerfTask *
perf_schedule_find_woken (const PerfSchedule *self, const PerfWake *wake)
{
  gpointer tid = GINT_TO_POINTER (wake->tid);

  if (self->has_other_tids && !g_hash_table_lookup_extended (self->own_tids, tid, NULL, &tid))
    return NULL;

  const PerfEra *era = perf_tasks_find_era (&self->recording->tasks, GPOINTER_TO_INT (tid), wake->time);
  return era != NULL ? era->task : NULL;
}

static GArray *
get_sorted (const GPtrArray *by_task, guint index)
{
  GArray *turns = index < by_task->len ? by_task->pdata[index] : NULL;

  if (turns != NULL)
    strata_sort_by_time (turns);
  return turns;
}

/* The sample of a switch comes just before its record. */
static void
explain_turns (GArray *turns, const GArray *departures)
{
  for (guint i = 0, next = 0; i < turns->len; i++)
    for (PerfTurn *turn = &g_array_index (turns, PerfTurn, i);
         next < departures->len && g_array_index (departures, PerfTurn, next).time <= turn->time; next++)
      {
        const PerfTurn *departure = &g_array_index (departures, PerfTurn, next);

        turn->stack = departure->stack;
        turn->activity = departure->activity;
        if (turn->kind == PERF_TURN_OUT)
          turn->kind = departure->kind;
      }
}

static void
use_tracepoint_alone (PerfSchedule *self)
{
  GPtrArray *none = self->turns;

  self->turns = self->departures;
  self->departures = none;
  self->is_cpu_wide = TRUE;
  for (guint i = 0; i < self->arrivals->len; i++)
    {
      const PerfWake *arrival = &g_array_index (self->arrivals, PerfWake, i);
      const PerfTask *task = perf_schedule_find_woken (self, arrival);

      if (task != NULL)
        add_turn (self->turns, task, (PerfTurn){ arrival->time, STRATA_EMPTY_STACK, arrival->cpu, PERF_TURN_IN });
    }
}

static gboolean
has_counts (const PerfTask *task)
{
  for (guint i = 0; i < task->eras->len; i++)
    if (((const PerfEra *) task->eras->pdata[i])->counts != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
refuse_states (const PerfSchedule *self, const char *cause)
{
  perf_recording_warn (self->recording, WARNING, STRATA_ALL_KINDS, "states-not-recorded", "%s", cause);
  return FALSE;
}

static void
warn_of_sampled_tracepoints (const PerfSchedule *self)
{
  const PerfEvents *events = &self->recording->header.events;
  gboolean is_sampled = FALSE;

  for (guint i = 0; i < events->all->len; i++)
    is_sampled |=
        (self->roles[i].kind == ROLE_SWITCH || self->roles[i].kind == ROLE_WAKE)
        && ((perf_events_get (events, i)->flags & PERF_FLAG_FREQUENCY) || perf_events_get (events, i)->period > 1);
  if (is_sampled)
    perf_recording_warn (self->recording, WARNING, STRATA_CLOCK_KINDS, "tracepoints-sampled", "%s",
                         _ ("perf kept only some of the scheduler's events, so some waits have no stack or waker. "
                            "In place of “-F” or “-c”, give the rate to one event, as in “-e cpu-clock/freq=999/”."));
}

gboolean
perf_schedule_close (PerfSchedule *self)
{
  const PerfRecording *recording = self->recording;

  if (recording->header.events.lacks_times || self->source == NULL || (!self->has_records && self->arrivals->len == 0))
    return FALSE;
  if (!self->has_records
      && (double) self->n_continuous <= LEAST_CONTINUOUS_SHARE * (double) (self->n_continuous + self->n_discontinuous))
    return refuse_states (self, _ ("There are no thread states, because the recording does not say when threads came "
                                   "back to a CPU. Add “--switch-events” to “perf record”."));
  if (!self->has_records)
    use_tracepoint_alone (self);
  if (self->is_cpu_wide && self->source->n_ids > 0 && self->source->n_ids < recording->header.n_cpus)
    return refuse_states (self, _ ("There are no thread states, because only some of the CPUs were recorded."));
  warn_of_sampled_tracepoints (self);
  for (guint i = 0; i < recording->tasks.tasks->len; i++)
    {
      PerfTask *task = recording->tasks.tasks->pdata[i];
      GArray *turns = get_sorted (self->turns, i), *departures = get_sorted (self->departures, i);

      if (turns != NULL && departures != NULL)
        explain_turns (turns, departures);
      /* A whole machine has thousands of threads that never run. In a chosen process, such a thread may be the point.
       * A thread with neither a name nor a turn is only known as a creator, from outside the recording. */
      task->has_states = task->tid > PERF_IDLE_TASK
                         && (turns != NULL || has_counts (task)
                             || (!self->is_cpu_wide && ((const PerfEra *) task->eras->pdata[0])->name != NULL));
    }
  return TRUE;
}

const GArray *
perf_schedule_get_turns (const PerfSchedule *self, const PerfTask *task)
{
  return task->index < self->turns->len ? self->turns->pdata[task->index] : NULL;
}

const GArray *
perf_schedule_get_wakes (const PerfSchedule *self)
{
  return self->wakes;
}

gboolean
perf_schedule_has_kernel_states (const PerfSchedule *self)
{
  return self->has_tracepoint;
}
