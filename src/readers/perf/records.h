/* The records of a recording by perf, and the fields of samples. */
#pragma once

#include "readers/perf/events.h"

#define PERF_BRANCH_SIZE 24
#define PERF_LONGEST_BUILD_ID 20
/* The path of the kernel's mapping starts with this. */
#define PERF_KERNEL_NAME "[kernel.kallsyms]"

/* The types that the kernel's header may be too old to name, and those that perf itself writes. */
enum
{
  PERF_DEFERRED_CHAIN_RECORD = 22,
  PERF_ATTRIBUTE_RECORD = 64,
  PERF_EVENT_TYPE_RECORD = 65,
  PERF_TRACING_DATA_RECORD = 66,
  PERF_BUILD_ID_RECORD = 67,
  PERF_AUXTRACE_RECORD = 71,
  PERF_EVENT_UPDATE_RECORD = 78,
  PERF_FEATURE_RECORD = 80,
  PERF_COMPRESSED_RECORD = 81,
  PERF_COMPRESSED2_RECORD = 83,
};

typedef struct
{
  guint32 type;
  guint16 misc;
  StrataCursor body;
  guint64 number; /* how many came before it */
} PerfRecord;

/* A field that the event lacks is 0, or -1 for the ids of the process, the thread and the CPU. The cursors point into
 * the record. */
typedef struct
{
  const PerfEvent *event;
  gboolean is_in_kernel;
  gboolean is_in_guest;
  gint32 pid;
  gint32 tid;
  gint32 cpu;
  guint64 time;
  guint64 ip;
  guint64 address;
  guint64 period;
  StrataCursor counters; /* for each of a group: its value, its id, and with PERF_FORMAT_LOST that count */
  StrataCursor chain;
  StrataCursor raw;
  StrataCursor branches;
  guint64 abi;
  StrataCursor registers;
  StrataCursor stack;
} PerfSample;

/* These return FALSE if the record does not fit its event, or has none. */
gboolean perf_sample_parse (PerfSample *self, const PerfEvents *events, const PerfRecord *record);
/* Reads the thread, the time and the CPU from the end of any other record of the kernel's, and cuts them off it. */
gboolean perf_sample_parse_trailer (PerfSample *self, const PerfEvents *events, PerfRecord *record);

/* When a record came, for looking up names and mappings: its time, or its number if some records have no time. */
static inline gint64
perf_sample_get_moment (const PerfSample *self, const PerfEvents *events, const PerfRecord *record)
{
  return events->lacks_times ? (gint64) record->number + 1 : (gint64) MIN (self->time, G_MAXINT64);
}

/* Takes the next of the sample's counters. Returns FALSE after the last. */
gboolean perf_sample_next_counter (PerfSample *self, guint64 *id, guint64 *value);
/* Newer versions of perf pack the thread, the period and the chain of an off-CPU sample into its raw data. */
void perf_sample_unpack_raw (PerfSample *self);
