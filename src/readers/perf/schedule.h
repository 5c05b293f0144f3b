/* Gathers what the scheduler did, from switch records and from its tracepoints, and decides whether that is enough to
 * tell the threads' states. Times are those of the records. */
#pragma once

#include "readers/perf/recording.h"

typedef enum
{
  PERF_TURN_IN,
  PERF_TURN_OUT,
  PERF_TURN_PREEMPTED,
} PerfTurnKind;

/* A thread came to a CPU, or left it. */
typedef struct
{
  gint64 time;
  guint32 stack; /* at which it left */
  gint16 cpu;
  guint8 kind;
  guint8 activity; /* after PERF_TURN_OUT, as far as the kernel's state of the thread tells */
} PerfTurn;

typedef struct
{
  gint64 time;
  gint32 tid; /* as the kernel numbers it, which differs in a container */
  gint16 cpu;
  gboolean is_in_interrupt;
  guint32 stack;
  const PerfEra *era; /* that the CPU was running */
} PerfWake;

typedef struct _PerfSchedule PerfSchedule;

PerfSchedule *perf_schedule_new (PerfRecording *recording);
void perf_schedule_free (PerfSchedule *self);

void perf_schedule_take_switch (PerfSchedule *self, const PerfRecord *record, const PerfSample *trailer);
/* Ignores the samples of events that tell nothing of scheduling. */
void perf_schedule_take_sample (PerfSchedule *self, const PerfSample *sample, const PerfEra *era, guint32 stack);
/* Call it after the last record. Returns whether there are states, and sets has_states in the tasks. */
gboolean perf_schedule_close (PerfSchedule *self);

/* PerfTurn, in time order; or NULL if it has none. */
const GArray *perf_schedule_get_turns (const PerfSchedule *self, const PerfTask *task);
/* PerfWake, in no order; or NULL if wake-ups were not recorded. */
const GArray *perf_schedule_get_wakes (const PerfSchedule *self);
/* The task that @wake is for, or NULL. */
const PerfTask *perf_schedule_find_woken (const PerfSchedule *self, const PerfWake *wake);
/* Whether the kernel's state of each thread that left its CPU was recorded. */
gboolean perf_schedule_has_kernel_states (const PerfSchedule *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfSchedule, perf_schedule_free)
