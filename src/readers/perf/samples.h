/* Goes through the records a second time, once names and mappings are known. It files each sample under its thread, and
 * passes what the scheduler did on. */
#pragma once

#include "readers/perf/schedule.h"
#include "readers/perf/stacks.h"

typedef struct
{
  PerfRecording *recording;
  PerfStacks *stacks;
  PerfSchedule *schedule;
  gint64 usual_time; /* of some sound record */

  /* Private. */
  StrataInterner counters;
  GArray *counter_values; /* the latest of each */
  guint64 sum;            /* of all amounts */
} PerfSampleReader;

void perf_sample_reader_clear (PerfSampleReader *self);
/* A PerfRecordFunc. */
gboolean perf_sample_reader_take (PerfRecord *record, gpointer self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PerfSampleReader, perf_sample_reader_clear)
