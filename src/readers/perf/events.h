/* The events that perf was asked to record: their attributes, ids and names, and the layouts of tracepoints. */
#pragma once

#include "base/cursor.h"
#include "base/interner.h"

#include <linux/perf_event.h>

#define PERF_MAX_EVENTS 4096

/* Bits of an attribute's flags, whose bit fields lie in the recording machine's order. */
typedef enum
{
  PERF_FLAG_INHERIT = 1 << 1,
  PERF_FLAG_EXCLUDE_USER = 1 << 4,
  PERF_FLAG_EXCLUDE_KERNEL = 1 << 5,
  PERF_FLAG_FREQUENCY = 1 << 10,
  PERF_FLAG_SAMPLE_ID_ALL = 1 << 18,
  PERF_FLAG_USE_CLOCK = 1 << 25,
  PERF_FLAG_CONTEXT_SWITCH = 1 << 26,
} PerfEventFlags;

typedef struct
{
  guint index;
  guint32 type;
  guint64 config;
  guint64 period; /* or the samples a second, with PERF_FLAG_FREQUENCY */
  guint64 sample_type;
  guint64 read_format;
  guint64 branch_type;
  guint64 user_registers;
  PerfEventFlags flags;
  gint32 clock;
  guint max_stack;
  guint n_ids;
  char *name;
  char *format; /* of a tracepoint, as the kernel describes it; or NULL */
} PerfEvent;

typedef struct
{
  GPtrArray *all; /* PerfEvent */
  StrataInterner ids;
  GPtrArray *by_id;
  gboolean has_callers; /* some samples have a call chain or a copy of the stack */
  gboolean lacks_times; /* some records have no time, so only their order tells what came first */
} PerfEvents;

/* Where a field lies in the raw data of a tracepoint. Its size is 0 if there is no such field. */
typedef struct
{
  guint offset;
  guint size;
} PerfField;

void perf_events_init (PerfEvents *self);
void perf_events_clear (PerfEvents *self);

/* @ids are 64-bit numbers. Returns FALSE if the attribute is impossible, or there are too many. */
gboolean perf_events_add (PerfEvents *self, StrataCursor attribute, StrataCursor ids);
/* Gives the tracepoints their formats, from the data that perf copied out of tracefs. */
void perf_events_read_formats (PerfEvents *self, StrataCursor tracing_data);
/* Names those that the file does not name, and numbers those that share a name. */
void perf_events_complete_names (PerfEvents *self);
/* NULL if no event has this id. */
PerfEvent *perf_events_find (const PerfEvents *self, guint64 id);

static inline PerfEvent *
perf_events_get (const PerfEvents *self, guint index)
{
  return self->all->pdata[index];
}

/* Takes @name. */
void perf_event_set_name (PerfEvent *self, char *name);
gboolean perf_event_is_software (const PerfEvent *self, guint64 config);
/* Whether its periods are ns on a CPU. */
gboolean perf_event_is_clock (const PerfEvent *self);
gboolean perf_event_counts_cycles (const PerfEvent *self);
/* Whether its periods are ns off the CPU, which perf has summed by stack. */
gboolean perf_event_is_off_cpu (const PerfEvent *self);
/* Whether its periods are ns of any kind. */
gboolean perf_event_counts_time (const PerfEvent *self);
gboolean perf_event_is_tracepoint (const PerfEvent *self, const char *name);
PerfField perf_event_find_field (const PerfEvent *self, const char *name);
