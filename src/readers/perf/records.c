#include "readers/perf/records.h"

#define HAS(field) ((type & PERF_SAMPLE_##field) != 0)
#define WORD_IF(field) (HAS (field) ? strata_cursor_read_64 (&body) : 0)
/* The fields that are parsed. Any others come after them. */
#define PARSED_FIELDS (((guint64) PERF_SAMPLE_STACK_USER * 2 - 1) | PERF_SAMPLE_IDENTIFIER)
#define TRAILER_FIELDS                                                                                                 \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU                       \
   | PERF_SAMPLE_IDENTIFIER)
#define FORMAT_LOST (1 << 4)
#define BRANCH_HARDWARE_INDEX (1 << 17)
#define BRANCH_COUNTERS (1 << 19)

static guint
count_fields (guint64 type, guint64 fields)
{
  return __builtin_popcountll (type & fields);
}

/* All events have their id at the same place, counted from the start of a sample or from the end of another record.
 * What perf writes itself has the id 0. */
static const PerfEvent *
find_event (const PerfEvents *events, StrataCursor body, gboolean is_trailer)
{
  const PerfEvent *first = events->all->len > 0 ? perf_events_get (events, 0) : NULL;
  guint64 type = first != NULL ? first->sample_type : 0, n_before = 0, n_after = 0;

  if (events->all->len == 1 || !(HAS (IDENTIFIER) || HAS (ID)))
    return first;
  if (!HAS (IDENTIFIER))
    {
      n_before = count_fields (type, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
      n_after = count_fields (type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
    }

  guint64 id = strata_cursor_peek (body, is_trailer ? body.left - 8 * (n_after + 1) : 8 * n_before, 8);
  const PerfEvent *event = perf_events_find (events, id);
  return event != NULL || (id != 0 && !is_trailer) ? event : first;
}

static void
read_thread (PerfSample *self, StrataCursor *body)
{
  self->pid = (gint32) strata_cursor_read_32 (body);
  self->tid = (gint32) strata_cursor_read_32 (body);
}

static gint32
read_cpu (StrataCursor *body)
{
  return (gint32) strata_cursor_peek (strata_cursor_take (body, 1, 8), 0, 4);
}

static gsize
get_counter_size (guint64 format)
{
  return 8 * (gsize) (1 + count_fields (format, PERF_FORMAT_ID | FORMAT_LOST));
}

static StrataCursor
take_counters (StrataCursor *body, guint64 format)
{
  guint n_times = count_fields (format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);

  if (!(format & PERF_FORMAT_GROUP))
    return strata_cursor_take (body, 1, get_counter_size (format) + 8 * (gsize) n_times);

  guint64 n = strata_cursor_read_64 (body);
  strata_cursor_take (body, n_times, 8);
  return strata_cursor_take (body, n, get_counter_size (format));
}

static StrataCursor
take_branches (StrataCursor *body, guint64 branch_type)
{
  guint64 n = strata_cursor_read_64 (body);

  strata_cursor_take (body, (branch_type & BRANCH_HARDWARE_INDEX) != 0, 8);

  StrataCursor branches = strata_cursor_take (body, n, PERF_BRANCH_SIZE);
  strata_cursor_take (body, branch_type & BRANCH_COUNTERS ? n : 0, 8);
  return branches;
}

static StrataCursor
take_stack (StrataCursor *body)
{
  StrataCursor stack = strata_cursor_take (body, strata_cursor_read_64 (body), 1);
  guint64 n_valid = stack.left > 0 ? strata_cursor_read_64 (body) : 0;

  stack.left = MIN (stack.left, n_valid);
  return stack;
}

gboolean
perf_sample_parse (PerfSample *self, const PerfEvents *events, const PerfRecord *record)
{
  StrataCursor body = record->body;
  const PerfEvent *event = find_event (events, body, FALSE);
  guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

  if (event == NULL)
    return FALSE;

  guint64 type = event->sample_type;
  *self = (PerfSample){ event, mode == PERF_RECORD_MISC_KERNEL, mode >= PERF_RECORD_MISC_HYPERVISOR, -1, -1, -1 };
  strata_cursor_take (&body, HAS (IDENTIFIER), 8);
  self->ip = WORD_IF (IP);
  if (HAS (TID))
    read_thread (self, &body);
  self->time = WORD_IF (TIME);
  self->address = WORD_IF (ADDR);
  strata_cursor_take (&body, HAS (ID) + HAS (STREAM_ID), 8);
  if (HAS (CPU))
    self->cpu = read_cpu (&body);
  self->period = HAS (PERIOD) ? strata_cursor_read_64 (&body) : event->flags & PERF_FLAG_FREQUENCY ? 1 : event->period;
  if (HAS (READ))
    self->counters = take_counters (&body, event->read_format);
  if (HAS (CALLCHAIN))
    self->chain = strata_cursor_take (&body, strata_cursor_read_64 (&body), 8);
  if (HAS (RAW))
    self->raw = strata_cursor_take (&body, strata_cursor_read_32 (&body), 1);
  if (HAS (BRANCH_STACK))
    self->branches = take_branches (&body, event->branch_type);
  self->abi = WORD_IF (REGS_USER);
  if (self->abi != PERF_SAMPLE_REGS_ABI_NONE)
    self->registers = strata_cursor_take (&body, __builtin_popcountll (event->user_registers), 8);
  if (HAS (STACK_USER))
    self->stack = take_stack (&body);
  return !body.has_overrun && (body.left < 8 || (type & ~PARSED_FIELDS) != 0);
}

gboolean
perf_sample_parse_trailer (PerfSample *self, const PerfEvents *events, PerfRecord *record)
{
  const PerfEvent *event = find_event (events, record->body, TRUE);
  guint64 type = event != NULL && (event->flags & PERF_FLAG_SAMPLE_ID_ALL) ? event->sample_type : 0;
  StrataCursor body = record->body;

  *self = (PerfSample){ event, .pid = -1, -1, -1 };
  record->body = strata_cursor_take (&body, body.left - 8 * (gsize) count_fields (type, TRAILER_FIELDS), 1);
  if (HAS (TID))
    read_thread (self, &body);
  self->time = WORD_IF (TIME);
  strata_cursor_take (&body, HAS (ID) + HAS (STREAM_ID), 8);
  if (HAS (CPU))
    self->cpu = read_cpu (&body);
  return event != NULL && !body.has_overrun;
}

gboolean
perf_sample_next_counter (PerfSample *self, guint64 *id, guint64 *value)
{
  guint64 format = self->event->read_format;
  StrataCursor counter = strata_cursor_take (
      &self->counters, 1, format & PERF_FORMAT_GROUP ? get_counter_size (format) : self->counters.left);

  *value = strata_cursor_peek (counter, 0, 8);
  *id = strata_cursor_peek (counter, counter.left - (format & FORMAT_LOST ? 16 : 8), 8);
  return counter.left > 0;
}

void
perf_sample_unpack_raw (PerfSample *self)
{
  StrataCursor raw = self->raw;

  read_thread (self, &raw);
  self->period = strata_cursor_read_64 (&raw);
  self->chain = strata_cursor_take (&raw, strata_cursor_read_64 (&raw), 8);
  self->ip = strata_cursor_peek (self->chain, 8, 8);
  self->is_in_kernel = FALSE;
}
