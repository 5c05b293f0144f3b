#include "readers/strata/calls.h"

#include "base/sort.h"
#include "format/gprofng-packets.h"
#include "readers/common/io-events.h"
#include "readers/strata/call-pool.h"
#include "readers/strata/event-rows.h"
#include "readers/strata/histories.h"

#include <errno.h>
#include <sys/stat.h>

/* A call that is quicker than this has not blocked: any call, and one on a regular file. */
#define BRIEF_CALL 2000
#define BRIEF_FILE_CALL 20000
/* If tracing a call took longer, something else came in between. */
#define LONGEST_TRACING 50000
/* How long after its tick a stop may end. */
#define LONGEST_SKID 300000
/* More than the library times after one slow call. */
#define CALLS_AROUND 10
/* What a tick of perf events may add to a call, and how many of its lengths a lone call is from the last. */
#define LONGEST_TICK 50000
#define LONE_CALL 12

#define IO_FIELDS                                                                                                      \
  (STRATA_COMMON_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)              \
   | STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_FD)                                       \
   | STRATA_FIELD_BIT (STRATA_FIELD_SOURCE_FD) | STRATA_FIELD_BIT (STRATA_FIELD_CALL)                                  \
   | STRATA_FIELD_BIT (STRATA_FIELD_DESCRIPTOR) | STRATA_FIELD_BIT (STRATA_FIELD_ERRNO)                                \
   | STRATA_FIELD_BIT (STRATA_FIELD_OFFSET))

#define CALL(member, row) (batch->columns[STRATA_COLUMN (StrataCallRow, member)][row])
#define IO(member, row) (batch->columns[STRATA_COLUMN (StrataIoRow, member)][row])
#define WAIT(member, row) (batch->columns[STRATA_COLUMN (StrataWaitRow, member)][row])

typedef struct
{
  guint32 plain;
  guint32 buffered;
} CallName;

/* Finds the ticks that fall in calls, which come nearly in order. */
typedef struct
{
  StrataTick *ticks;
  guint n_ticks;
  guint next;
} TickCursor;

/* Starts at the beginning of the batch's first call. */
static TickCursor
find_ticks (const StrataEventBatch *batch)
{
  gint64 time = batch->run.times.start - CLAMP (CALL (length, batch->first), 0, batch->run.times.start);
  GArray *all = batch->run.entry->recorded->history.ticks;
  TickCursor cursor = { (StrataTick *) all->data, all->len };

  cursor.next = all->len > 0 ? strata_count_at_most (&cursor.ticks->time, all->len, sizeof (StrataTick), time - 1) : 0;
  return cursor;
}

static gboolean
have_one_caller (const StrataProfile *profile, guint32 stack, guint32 other)
{
  return stack != STRATA_EMPTY_STACK && other != STRATA_EMPTY_STACK
         && strata_profile_get_stack_caller (profile, stack) == strata_profile_get_stack_caller (profile, other);
}

static void
claim_ticks (const StrataProfile *profile, TickCursor *cursor, StrataStretch *call)
{
  for (; cursor->next < cursor->n_ticks && cursor->ticks[cursor->next].time < call->end; cursor->next++)
    {
      StrataTick *tick = &cursor->ticks[cursor->next];

      /* The recorder has made sure that a stop began outside brief calls, which its time is too coarse to show. */
      if (tick->time < call->start || (tick->is_at_stop && (call->flags & STRATA_STRETCH_BRIEF)))
        continue;
      __atomic_store_n (&tick->is_in_call, TRUE, __ATOMIC_RELAXED);
      if (tick->is_in_handler && tick->stack != STRATA_EMPTY_STACK && call->stack != STRATA_EMPTY_STACK
          && !have_one_caller (profile, tick->stack, call->stack))
        call->flags |= STRATA_STRETCH_HAS_HANDLER;
    }
}

/* Returns FALSE if the call is impossible. */
static inline gboolean
read_call (StrataEventBatch *batch, guint row, StrataStretch *call)
{
  gint64 end = CALL (time, row) - batch->reader->run.time, length = CALL (length, row);

  if (length < 0 || length > end)
    {
      batch->n_impossible++;
      return FALSE;
    }
  *call = (StrataStretch){ end - length, end, 0, batch->stacks[row], CALL (core, row) };
  batch->run.times.start = MIN (batch->run.times.start, call->start);
  return TRUE;
}

static inline void
set_common (StrataChunkBuilder *builder, guint32 thread, const StrataStretch *call)
{
  strata_chunk_builder_set (builder, STRATA_FIELD_TIME, call->end);
  strata_chunk_builder_set (builder, STRATA_FIELD_DURATION, call->end - call->start);
  strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, thread);
  strata_chunk_builder_set (builder, STRATA_FIELD_STACK, call->stack);
  strata_chunk_builder_set (builder, STRATA_FIELD_CPU, call->core);
}

/* Ticks are too rare to share out the little time between calls that block, so what tracing took of it is measured. */
static void
add_tracing (StrataEventBatch *batch, TickCursor *ticks, const StrataStretch *call, gint64 start, gint64 end)
{
  StrataStretch tracing = { start, end, 0, call->stack, call->core, STRATA_ACTIVITY_SLEEP, STRATA_STRETCH_BRIEF };

  if (start == end)
    return;
  claim_ticks (batch->reader->profile, ticks, &tracing);
  g_array_append_val (batch->calls, tracing);
}

/* Whether the library measured its tracing of all the calls around this one, as it does while they keep blocking. */
static gboolean
is_all_tracing_measured (const StrataEventBatch *batch, guint row)
{
  for (guint i = MAX (row, batch->first + CALLS_AROUND) - CALLS_AROUND; i < MIN (row + CALLS_AROUND, batch->end); i++)
    if (CALL (n_clock_readings, i) < 2)
      return FALSE;
  return TRUE;
}

/* A stop takes hold some time after its tick, and may find the thread in the tracing of a call. If that is measured,
 * the tick must not stand for it too. */
static void
claim_late_stops (const StrataEventBatch *batch, guint row, const TickCursor *cursor, const StrataStretch *call)
{
  guint first = cursor->next;

  while (first > 0 && cursor->ticks[first - 1].time >= call->start - LONGEST_SKID)
    first--;
  for (StrataTick *tick = cursor->ticks + first;
       tick < cursor->ticks + cursor->n_ticks && tick->time < call->end + LONGEST_SKID; tick++)
    if (tick->is_at_stop && tick->time >= call->start - LONGEST_SKID
        && have_one_caller (batch->reader->profile, tick->stack, call->stack) && is_all_tracing_measured (batch, row))
      __atomic_store_n (&tick->is_in_call, TRUE, __ATOMIC_RELAXED);
}

static gint64
limit_tracing (gint64 length, gint64 limit)
{
  return length > 0 && length <= MIN (limit, LONGEST_TRACING) ? length : 0;
}

static void
add_slow_call (StrataEventBatch *batch, guint row, TickCursor *ticks, StrataStretch *call)
{
  gint64 limit = batch->reader->longest / 1000;
  gint64 at_end = CLAMP (CALL (cpu_at_end, row), 0, limit), used = CLAMP (CALL (cpu_used, row), 0, at_end);

  if (CALL (n_clock_readings, row) > 0 && ticks->n_ticks > 0)
    claim_late_stops (batch, row, ticks, call);
  add_tracing (batch, ticks, call, call->start - limit_tracing (CALL (tracing_before, row), call->start), call->start);
  claim_ticks (batch->reader->profile, ticks, call);
  g_array_append_vals (batch->calls, call, 1);
  add_tracing (batch, ticks, call, call->end, call->end + limit_tracing (CALL (tracing_after, row), G_MAXINT64));
  if (CALL (n_clock_readings, row) > 1)
    g_array_append_vals (batch->counts,
                         &(StrataCounts){ call->start, 1000 * (at_end - used), .flags = STRATA_COUNTS_EXACT }, 1);
  if (CALL (n_clock_readings, row) > 0)
    g_array_append_vals (batch->counts, &(StrataCounts){ call->end, 1000 * at_end, .flags = STRATA_COUNTS_EXACT }, 1);
}

/* The briefest waits are not recorded, so ticks stand for them. But a tick makes the wait that it falls in long enough
 * to be recorded. That shows in a short wait which has no other near it. */
static void
spare_ticks (TickCursor *cursor, const StrataStretch *call, gint64 previous_end)
{
  gint64 length = call->end - call->start;

  while (length < LONGEST_TICK && call->start - previous_end > LONE_CALL * length && cursor->next < cursor->n_ticks
         && cursor->ticks[cursor->next].time < call->end)
    cursor->next++;
}

static StrataBlockingCall
describe_blocking (const StrataEventBatch *batch, const StrataStretch *call, StrataBlockingSource source)
{
  return (StrataBlockingCall){ call->start,        call->end,        .thread = batch->run.entry->thread, call->stack,
                               .core = call->core, .source = source, .activity = call->activity };
}

static void
list_wait (StrataEventBatch *batch, guint row, const StrataStretch *call)
{
  StrataBlockingCall listed = describe_blocking (batch, call, STRATA_BLOCKING_WAIT);

  listed.object = WAIT (object, row);
  listed.key = WAIT (key, row);
  listed.detail = WAIT (detail, row);
  listed.primitive = (guint64) WAIT (primitive, row) <= STRATA_ON_SIGNAL ? WAIT (primitive, row) : STRATA_ON_UNKNOWN;
  listed.outcome = WAIT (outcome, row);
  for (guint i = 0; i < STRATA_MAX_READY; i++)
    {
      gint64 ready = batch->columns[STRATA_COLUMN (StrataWaitRow, ready) + i][row];

      listed.ready[i] = strata_recording_get_descriptor (batch->reader, ready >> STRATA_READY_SHIFT)
                            << STRATA_READY_SHIFT
                        | (ready & ((1 << STRATA_READY_SHIFT) - 1));
    }
  g_array_append_val (batch->blocking_calls, listed);
}

static void
decode_waits (StrataEventBatch *batch)
{
  TickCursor ticks = find_ticks (batch);
  gint64 previous_end = 0;
  StrataStretch call;

  for (guint row = batch->first, end = batch->end; row < end; row++)
    {
      if (!read_call (batch, row, &call))
        continue;
      call.activity = strata_wait_kind_get_activity (WAIT (kind, row));
      if (strata_activities[call.activity].state == STRATA_STATE_LOCK)
        call.address = WAIT (object, row);
      list_wait (batch, row, &call);
      call.flags = WAIT (outcome, row) & STRATA_OUTCOME_NEVER_BLOCKED ? STRATA_STRETCH_NEVER_BLOCKED : 0;
      spare_ticks (&ticks, &call, previous_end);
      add_slow_call (batch, row, &ticks, &call);
      previous_end = call.end;
    }
}

/* What a call on a file waits for, if it blocks. */
static StrataActivity
find_io_activity (const StrataRecordingReader *reader, guint32 descriptor, gint64 kind)
{
  const StrataProfile *profile = reader->profile;
  guint32 type = g_array_index (reader->descriptor_types, guint32, descriptor);
  const StrataDescriptor *known = strata_profile_get_descriptor (profile, reader->first_descriptor + descriptor);

  if (kind & STRATA_IO_FILE_LOCK)
    return STRATA_ACTIVITY_SLEEP;
  if (S_ISFIFO (type) || S_ISSOCK (type))
    return STRATA_ACTIVITY_SLEEP_PIPE;
  if (S_ISREG (type) || S_ISBLK (type) || S_ISDIR (type) || known->fd < 0)
    return STRATA_ACTIVITY_SLEEP_DISK;
  return g_str_has_suffix (strata_profile_get_file (profile, known->file)->name, "[timerfd]")
             ? STRATA_ACTIVITY_SLEEP_TIMER
             : STRATA_ACTIVITY_SLEEP;
}

static inline void
note_descriptor_use (StrataRecordingReader *reader, guint32 descriptor, StrataOperation operation, gint64 bytes,
                     gint64 time)
{
  StrataDescriptor *known = strata_profile_get_descriptor (reader->profile, reader->first_descriptor + descriptor);
  guint8 *uses = &reader->descriptor_uses[descriptor];

  if (bytes > 0 && !(__atomic_load_n (uses, __ATOMIC_RELAXED) & 1 << operation))
    __atomic_or_fetch (uses, 1 << operation, __ATOMIC_RELAXED);
  if ((operation == STRATA_OPERATION_OPEN || operation == STRATA_OPERATION_CLOSE) && known->fd >= 0)
    __atomic_store_n (operation == STRATA_OPERATION_OPEN ? &known->opened : &known->closed, time, __ATOMIC_RELAXED);
}

/* Returns the descriptor, or STRATA_NONE if the call is impossible. */
static inline guint32
add_io_event (StrataEventBatch *batch, guint row, const StrataStretch *call)
{
  StrataRecordingReader *reader = batch->reader;
  StrataChunkBuilder *builder = batch->builder;
  const GArray *names = batch->context;
  gint64 kind = IO (kind, row), type = kind & STRATA_IO_TYPE_MASK, error = CLAMP (IO (error, row), 0, STRATA_MAX_ERRNO);
  gint64 bytes = type <= STRATA_IO_WRITE ? IO (bytes, row) : 0, source_fd = (gint32) IO (source_fd, row);
  guint32 descriptor = strata_recording_get_descriptor (reader, IO (descriptor, row));
  CallName name =
      (guint64) IO (name, row) < names->len ? g_array_index (names, CallName, IO (name, row)) : (CallName){ 0 };
  StrataOperation operation = error != 0                                           ? STRATA_OPERATION_ERROR
                              : type == STRATA_IO_OTHER && (kind & STRATA_IO_SYNC) ? STRATA_OPERATION_SYNC
                                                                                   : (StrataOperation) type;

  if (type >= STRATA_N_IO_TYPES || bytes < 0 || bytes > STRATA_MAX_TRANSFER)
    {
      batch->n_impossible++;
      return STRATA_NONE;
    }
  set_common (builder, batch->run.entry->thread, call);
  strata_chunk_builder_set (builder, STRATA_FIELD_TYPE, type + (error != 0 ? STRATA_N_IO_TYPES : 0));
  strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY, operation);
  strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, bytes);
  strata_chunk_builder_set (builder, STRATA_FIELD_DESCRIPTOR, reader->first_descriptor + descriptor);
  strata_chunk_builder_set (
      builder, STRATA_FIELD_FD,
      descriptor != 0 ? strata_profile_get_descriptor (reader->profile, reader->first_descriptor + descriptor)->fd
                      : source_fd);
  strata_chunk_builder_set (builder, STRATA_FIELD_SOURCE_FD, descriptor != 0 ? source_fd : -1);
  strata_chunk_builder_set (builder, STRATA_FIELD_CALL, kind & STRATA_IO_BUFFERED ? name.buffered : name.plain);
  strata_chunk_builder_set (builder, STRATA_FIELD_ERRNO, error);
  strata_chunk_builder_set (builder, STRATA_FIELD_OFFSET, CLAMP (IO (offset, row), -1, G_MAXINT64 - 1) + 1);
  strata_chunk_builder_next (builder);
  if (!(kind & STRATA_IO_UNCOUNTED))
    batch->run.traced_bytes[type == STRATA_IO_WRITE] += bytes;
  note_descriptor_use (reader, descriptor, operation, bytes, call->end);
  return descriptor;
}

static inline gboolean
is_brief (const StrataRecordingReader *reader, guint32 descriptor, const StrataStretch *call)
{
  return call->end - call->start
         < (S_ISREG (g_array_index (reader->descriptor_types, guint32, descriptor)) ? BRIEF_FILE_CALL : BRIEF_CALL);
}

static inline void
list_if_waking (StrataEventBatch *batch, guint row, const StrataStretch *call, guint32 descriptor)
{
  gint64 kind = IO (kind, row), type = kind & STRATA_IO_TYPE_MASK;
  gboolean can_wake =
      type <= STRATA_IO_WRITE
          ? !S_ISREG (g_array_index (batch->reader->descriptor_types, guint32, descriptor)) && IO (bytes, row) > 0
          : type == STRATA_IO_CLOSE
                || (kind & (STRATA_IO_FILE_LOCK | STRATA_IO_CONNECT | STRATA_IO_ACCEPT | STRATA_IO_PAIR));

  if (can_wake && descriptor != 0
      && (IO (error, row) == 0 || ((kind & STRATA_IO_CONNECT) && IO (error, row) == EINPROGRESS)))
    g_array_append_vals (batch->waking_calls,
                         &(StrataWakingCall){ call->start, call->end, batch->run.entry->thread, call->stack, descriptor,
                                              CLAMP (IO (bytes, row), 0, STRATA_MOST_WAKING_BYTES), kind & 0xfff },
                         1);
}

static void
list_blocking_io (StrataEventBatch *batch, guint row, const StrataStretch *call, guint32 descriptor)
{
  StrataBlockingCall listed = describe_blocking (batch, call, STRATA_BLOCKING_IO);
  gint64 kind = IO (kind, row), type = kind & STRATA_IO_TYPE_MASK, error = IO (error, row);
  StrataReadiness readiness = type == STRATA_IO_WRITE                         ? STRATA_READY_TO_WRITE
                              : type == STRATA_IO_READ && IO (bytes, row) > 0 ? STRATA_READY_TO_READ
                                                                              : 0;

  if (type <= STRATA_IO_WRITE && IO (bytes, row) == 0 && error != EAGAIN)
    readiness |= STRATA_READY_HUNG_UP;
  listed.ready[0] = descriptor << STRATA_READY_SHIFT | readiness;
  listed.detail = IO (bytes, row);
  listed.io_kind = kind;
  listed.primitive = STRATA_ON_DESCRIPTORS;
  listed.outcome = error == EINTR    ? STRATA_OUTCOME_INTERRUPTED
                   : error == EAGAIN ? STRATA_OUTCOME_TIMED_OUT
                                     : STRATA_OUTCOME_SUCCEEDED;
  g_array_append_val (batch->blocking_calls, listed);
}

static void
decode_io (StrataEventBatch *batch)
{
  const StrataRecordingReader *reader = batch->reader;
  TickCursor ticks = find_ticks (batch);
  StrataStretch call;
  StrataCallPool pool;

  strata_call_pool_init (&pool, batch->calls, batch->run.entry->recorded->breaks,
                         strata_blocks_count_rows (reader->blocks, STRATA_BLOCK_IO));
  for (guint row = batch->first, end = batch->end; row < end; row++)
    {
      guint32 descriptor = read_call (batch, row, &call) ? add_io_event (batch, row, &call) : STRATA_NONE;

      if (descriptor == STRATA_NONE)
        continue;
      list_if_waking (batch, row, &call, descriptor);
      if (CALL (n_clock_readings, row) == 0 && is_brief (reader, descriptor, &call))
        {
          call.flags = STRATA_STRETCH_BRIEF;
          claim_ticks (reader->profile, &ticks, &call);
          strata_call_pool_add (&pool, &call);
          continue;
        }
      strata_call_pool_close (&pool);
      call.activity = find_io_activity (reader, descriptor, IO (kind, row));
      if ((IO (kind, row) & STRATA_IO_TYPE_MASK) <= STRATA_IO_WRITE && call.activity == STRATA_ACTIVITY_SLEEP_DISK)
        call.flags |= STRATA_STRETCH_MAY_FAULT;
      if (is_brief (reader, descriptor, &call))
        call.flags = STRATA_STRETCH_BRIEF;
      else if (IO (kind, row) & STRATA_IO_NEVER_BLOCKED)
        call.flags = STRATA_STRETCH_NEVER_BLOCKED;
      else
        list_blocking_io (batch, row, &call, descriptor);
      add_slow_call (batch, row, &ticks, &call);
    }
  strata_call_pool_close (&pool);
}

/* Only short strings can be the names of calls. */
static GArray *
intern_call_names (const StrataRecordingReader *self)
{
  const gsize longest = 24;
  GArray *names = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (CallName)), self->strings->len);

  for (guint id = 0; id < names->len; id++)
    {
      const char *text = self->strings->pdata[id];

      if (text == NULL || strlen (text) >= longest || text[strspn (text, G_CSET_a_2_z G_CSET_DIGITS "_")] != '\0')
        continue;

      /* Not translated: filters name it. */
      g_autofree char *buffered = g_strconcat ("buffered ", text, NULL);
      gboolean is_transfer = g_str_equal (text, "read") || g_str_equal (text, "write");
      g_array_index (names, CallName, id) =
          (CallName){ strata_profile_intern_id (self->profile, text),
                      strata_profile_intern_id (self->profile, is_transfer ? buffered : text) };
    }
  return names;
}

static void
list_breaks (StrataRecordedThread *thread)
{
  const GArray *sources[] = { thread->history.calls, thread->history.waits, thread->history.switches,
                              thread->history.eras };

  /* The elements of each start with a time. */
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    for (gsize j = 0, size = g_array_get_element_size ((GArray *) sources[i]); j < sources[i]->len; j++)
      g_array_append_vals (thread->breaks, sources[i]->data + j * size, 1);
  strata_sort_by_time (thread->breaks);
}

void
strata_recording_read_calls (StrataRecordingReader *self)
{
  g_autoptr (GArray) names = intern_call_names (self);

  self->blocking_calls = g_array_new (FALSE, FALSE, sizeof (StrataBlockingCall));
  self->waking_calls = g_array_new (FALSE, FALSE, sizeof (StrataWakingCall));
  if (strata_recording_is_measured (self, "sync"))
    strata_recording_decode_events (self, STRATA_BLOCK_WAIT, NULL, 0, decode_waits, NULL);
  for (guint i = 0; i < self->threads->len && strata_blocks_count (self->blocks, STRATA_BLOCK_IO) > 0; i++)
    list_breaks (self->threads->pdata[i]);
  if (strata_recording_is_measured (self, "iotime"))
    strata_recording_decode_events (self, STRATA_BLOCK_IO,
                                    strata_profile_ensure_events (self->profile, STRATA_KIND_IO, IO_FIELDS), IO_FIELDS,
                                    decode_io, names);
}
