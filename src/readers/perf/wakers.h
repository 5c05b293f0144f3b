/* Finds who ended each sleep, and who started each thread. Times are ns from the start of the run. */
#pragma once

#include "readers/common/wake-queues.h"
#include "readers/perf/schedule.h"

typedef struct
{
  const PerfRecording *recording;
  gboolean has_wakes;
  StrataWakeQueues queues;
} PerfWakers;

/* The threads must be in the profile. */
void perf_wakers_init (PerfWakers *self, const PerfRecording *recording, const PerfSchedule *schedule);
void perf_wakers_clear (PerfWakers *self);

/* Fills in how @wait of @era ended. Returns when the thread became ready to run, or else the end of the wait. It has
 * been on its CPU @since then. */
gint64 perf_wakers_explain (const PerfWakers *self, const PerfEra *era, gint64 since, StrataWait *wait);
/* Appends the waits that lead from the threads of @task to those that they came from. */
void perf_wakers_add_births (const PerfWakers *self, const PerfTask *task, GArray *waits);
/* The thread whose end ends the run: that of the command, if perf started one. */
guint32 perf_wakers_find_last_thread (const PerfWakers *self);
