/* The state that the parts of the reader of perf's recordings share. */
#pragma once

#include "readers/common/objects.h"
#include "readers/common/reader.h"
#include "readers/perf/header.h"
#include "readers/perf/tasks.h"

/* The time of a count that has none. */
#define PERF_NO_TIME STRATA_NOT_RECORDED

typedef struct
{
  StrataLoad *load;
  StrataProfile *profile;
  const char *path;
  const char *name;
  gint64 modified; /* seconds since 1970, when perf last wrote to it */
  guint32 run;
  guint32 first_process;
  PerfHeader header;
  PerfTasks tasks;
  StrataObjects *objects;
  StrataRange times; /* of the first and the last record that counts */
  guint64 n_records;

  guint64 n_lost;        /* records, by the reports of the kernel */
  guint64 n_lost_in_all; /* samples, by perf's closing count, which repeats them */
  guint64 n_dropped;     /* samples that the hardware could not deliver */
  guint64 n_throttles;
  guint64 n_samples;
  guint64 n_impossible;
  gboolean has_trace; /* of instructions, which is not decoded */
} PerfRecording;

/* From a time of the records to ns from the start of the run. A time outside the run gives its nearest edge. */
static inline gint64
perf_recording_get_time (const PerfRecording *self, gint64 time)
{
  return CLAMP (time, self->times.start, self->times.end) - self->times.start;
}

#define perf_recording_warn(self, severity, kinds, code, format, ...)                                                  \
  perf_recording_add_warning (self, STRATA_SEVERITY_##severity, kinds, code, g_strdup_printf (format, ##__VA_ARGS__))

/* Takes @message. */
static inline void
perf_recording_add_warning (const PerfRecording *self, StrataSeverity severity, StrataKinds kinds, const char *code,
                            char *message)
{
  strata_warnings_add (self->profile->warnings, severity, kinds, code, "%s: %s", self->name, message);
  g_free (message);
}
