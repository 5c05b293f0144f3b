#include "readers/strata/histories.h"

#include "base/sort.h"
#include "readers/strata/event-rows.h"

#define MAX_COUNT (G_GINT64_CONSTANT (1) << 55)
/* Ticks at stops replace those of perf events, unless there are this many times fewer of them. */
#define FEWEST_STOPS 12

StrataActivity
strata_wait_kind_get_activity (gint64 kind)
{
  static const guint8 activities[STRATA_N_WAIT_KINDS] = {
    [STRATA_WAIT_MUTEX] = STRATA_ACTIVITY_LOCK_MUTEX,      [STRATA_WAIT_CONDITION] = STRATA_ACTIVITY_LOCK_CONDITION,
    [STRATA_WAIT_JOIN] = STRATA_ACTIVITY_LOCK_JOIN,        [STRATA_WAIT_FUTEX] = STRATA_ACTIVITY_LOCK,
    [STRATA_WAIT_TIMER] = STRATA_ACTIVITY_SLEEP_TIMER,     [STRATA_WAIT_CHILD] = STRATA_ACTIVITY_SLEEP_CHILD,
    [STRATA_WAIT_STREAM] = STRATA_ACTIVITY_SLEEP_PIPE,     [STRATA_WAIT_DISK] = STRATA_ACTIVITY_SLEEP_DISK,
    [STRATA_WAIT_TEXT_FAULT] = STRATA_ACTIVITY_TEXT_FAULT, [STRATA_WAIT_DATA_FAULT] = STRATA_ACTIVITY_DATA_FAULT,
  };

  return (guint64) kind < STRATA_N_WAIT_KINDS && activities[kind] != 0 ? activities[kind] : STRATA_ACTIVITY_SLEEP;
}

/* The kernel and the library read the counters at slightly different moments and precisions. */
static void
keep_from_falling (StrataCounters *counters, const StrataCounters *before)
{
  gint64 *values = (gint64 *) counters;

  for (guint i = 0; i < STRATA_N_COLUMNS (StrataCounters); i++)
    values[i] = MAX (MIN (values[i], MAX_COUNT), ((const gint64 *) before)[i]);
}

static guint32
rise (gint64 now, gint64 before)
{
  return CLAMP (now - before, 0, G_MAXUINT32);
}

static void
add_usage (const StrataThreadEntry *entry, const StrataReadingRow *reading)
{
  StrataRecordedImage *image = entry->image;
  const StrataReadingRow *last = &entry->recorded->last;
  const StrataCounters *now = &reading->counters, *before = &last->counters;
  const StrataNoteValue *traced = &image->notes[STRATA_NOTE_TRACED], *withdrawn = &image->notes[STRATA_NOTE_WITHDRAWN];
  gint64 read = now->read_bytes - before->read_bytes, written = now->written_bytes - before->written_bytes;
  StrataUsageStep step = {
    reading->time,
    read + written,
    { rise (now->minor_faults, before->minor_faults), rise (now->major_faults, before->major_faults),
      rise (now->input_blocks, before->input_blocks), rise (now->output_blocks, before->output_blocks),
      rise (now->voluntary_switches, before->voluntary_switches),
      rise (now->involuntary_switches, before->involuntary_switches) }
  };

  g_array_append_val (entry->recorded->usage, step);
  /* What the loader reads before the library starts is not the program's. */
  if (strata_note_is_set (traced) && !strata_note_is_set (withdrawn)
      && (last->thread == reading->thread
              ? last->time >= traced->time
              : entry->era == 0 && (image->row.origin == STRATA_ORIGIN_FORK || entry->time > traced->time)))
    {
      image->kernel_bytes[0] = MIN (image->kernel_bytes[0] + read, MAX_COUNT);
      image->kernel_bytes[1] = MIN (image->kernel_bytes[1] + written, MAX_COUNT);
    }
}

static void
add_wait (StrataRecordingReader *self, const StrataThreadEntry *entry, const StrataReadingRow *reading)
{
  StrataRecordedThread *thread = entry->recorded;
  GArray *waits = thread->history.waits;
  StrataStretch wait = { reading->time,
                         reading->time,
                         reading->object,
                         strata_recording_get_stack (self, reading->stack),
                         reading->core,
                         strata_wait_kind_get_activity (reading->wait_kind),
                         STRATA_STRETCH_OWN_REASON };

  /* A restarted call goes on with the wait before the stop. */
  for (guint i = waits->len; reading->wait_kind == STRATA_WAIT_RESTARTED && i-- > 0 && i + 3 > waits->len;)
    if (g_array_index (waits, StrataStretch, i).activity != STRATA_ACTIVITY_STOPPED
        && wait.activity == STRATA_ACTIVITY_SLEEP)
      {
        wait.activity = g_array_index (waits, StrataStretch, i).activity;
        wait.address = g_array_index (waits, StrataStretch, i).address;
      }
  if (reading->seen == STRATA_SEEN_UNINTERRUPTIBLE && strata_activities[wait.activity].state == STRATA_STATE_SLEEP
      && wait.activity != STRATA_ACTIVITY_SLEEP_CHILD)
    {
      wait.flags |= reading->wait_kind != STRATA_WAIT_DISK ? STRATA_STRETCH_MAY_FAULT : 0;
      wait.activity = STRATA_ACTIVITY_SLEEP_DISK;
    }
  if (strata_activities[wait.activity].state != STRATA_STATE_LOCK)
    wait.address = 0;
  if (reading->call_length > 0 && reading->call_length <= reading->time)
    {
      StrataStretch call = wait;

      call.start -= reading->call_length;
      call.flags &= ~STRATA_STRETCH_OWN_REASON;
      g_array_append_val (thread->open_calls, call);
    }
  if (reading->seen == STRATA_SEEN_STOPPED)
    wait = (StrataStretch){ wait.start, wait.end, 0, wait.stack, wait.core, STRATA_ACTIVITY_STOPPED, wait.flags };
  entry->image->has_hidden_waits |= reading->wait_kind == STRATA_WAIT_HIDDEN;
  entry->image->has_visible_waits |= reading->wait_kind != STRATA_WAIT_HIDDEN && reading->wait_kind != STRATA_WAIT_NONE;
  g_array_append_val (waits, wait);
  thread->last_blocked = *reading;
}

static void
add_counts (StrataRecordedThread *thread, const StrataReadingRow *reading)
{
  const StrataCounters *now = &reading->counters, *base = &thread->base;
  StrataCounts counts = { reading->time,
                          now->cpu - base->cpu,
                          now->queued - base->queued,
                          now->user - base->user,
                          now->system - base->system,
                          now->major_faults - base->major_faults,
                          now->voluntary_switches - base->voluntary_switches,
                          STRATA_COUNTS_QUEUED,
                          (guint16) reading->core };

  counts.flags |= reading->seen != STRATA_SEEN_RUNNABLE ? STRATA_COUNTS_EXACT : 0;
  counts.flags |= reading->seen == STRATA_SEEN_AT_STOP ? STRATA_COUNTS_AT_STOP : STRATA_COUNTS_USAGE;
  g_array_append_val (thread->history.counts, counts);
}

static void
take_reading (StrataRecordingReader *self, const StrataThreadEntry *entry, gint64 time, gpointer row, gpointer unused)
{
  StrataReadingRow *reading = row;
  StrataRecordedThread *thread = entry->recorded;
  GArray *waits = thread->history.waits, *counts = thread->history.counts;
  gint64 previous = counts->len > 0 ? g_array_index (counts, StrataCounts, counts->len - 1).time : -1;

  entry->image->traced_bytes[0] += CLAMP (reading->own_bytes, 0, G_MAXUINT32);
  if (time < previous || (guint64) reading->seen >= STRATA_N_SEEN)
    return;
  if (waits->len > 0 && g_array_index (waits, StrataStretch, waits->len - 1).start == previous)
    g_array_index (waits, StrataStretch, waits->len - 1).end =
        previous + CLAMP (reading->unchanged_for, 0, time - previous);

  reading->time = time;
  reading->counters.voluntary_switches =
      CLAMP (reading->counters.voluntary_switches, 0, MAX_COUNT) - CLAMP (reading->n_stops, 0, MAX_COUNT);
  keep_from_falling (&reading->counters, &thread->last.counters);
  if (thread->is_older && counts->len == 0)
    thread->base = thread->last.counters = reading->counters;
  add_counts (thread, reading);
  thread->has_final_counts = reading->seen == STRATA_SEEN_ENDED;
  if (reading->seen >= STRATA_SEEN_ASLEEP && reading->seen <= STRATA_SEEN_STOPPED)
    add_wait (self, entry, reading);
  if (reading->seen == STRATA_SEEN_AT_STOP)
    return;
  add_usage (entry, reading);
  thread->last = *reading;
}

static void
take_switch (StrataRecordingReader *self, const StrataThreadEntry *entry, gint64 time, gpointer data, gpointer unused)
{
  const StrataSwitchRow *row = data;
  StrataRunMode mode = row->direction == STRATA_SWITCH_IN    ? STRATA_MODE_RUNNING
                       : row->direction == STRATA_SWITCH_OUT ? STRATA_MODE_OFF
                                                             : STRATA_MODE_PREEMPTED;

  g_array_append_vals (entry->recorded->history.switches, &(StrataSwitch){ time, (guint16) row->core, mode }, 1);
}

static void
take_tick (StrataRecordingReader *self, const StrataThreadEntry *entry, gint64 time, gpointer data, gpointer unused)
{
  const StrataTickRow *row = data;
  gboolean is_at_stop = (row->flags & STRATA_TICK_AT_STOP) != 0;
  /* Tracing a call counts with the call, so that User CPU stays the program's own. */
  StrataTick tick = { time,
                      strata_recording_get_stack (self, row->stack),
                      row->core,
                      .is_system = (row->flags & (STRATA_TICK_IN_KERNEL | STRATA_TICK_IN_TRACING)) != 0,
                      .knows_system = !is_at_stop && (self->run.flags & STRATA_RUN_KERNEL_TICKS),
                      .is_at_stop = is_at_stop,
                      .is_beside_stops = (row->flags & STRATA_TICK_BESIDE_STOPS) != 0,
                      .is_in_tracing = (row->flags & STRATA_TICK_IN_TRACING) != 0,
                      .is_in_handler = (row->flags & STRATA_TICK_IN_HANDLER) != 0 };

  g_array_append_val (entry->recorded->history.ticks, tick);
}

/* Stops come in where perf events miss a part of the CPU time, so mixing the two would count the rest twice. */
static void
prefer_stops (GArray *all)
{
  StrataTick *ticks = (StrataTick *) all->data;
  guint n_kept = 0;

  for (guint first = 0, end; first < all->len; first = end)
    {
      guint n_stops = 0;

      for (end = first; end < all->len && (ticks[end].is_at_stop || ticks[end].is_beside_stops); end++)
        n_stops += ticks[end].is_at_stop;
      end = MAX (end, first + 1);
      for (guint i = first; i < end; i++)
        if (ticks[i].is_at_stop || n_stops * FEWEST_STOPS < end - first)
          ticks[n_kept++] = ticks[i];
    }
  g_array_set_size (all, n_kept);
}

/* Adds the modes before the first switch and after the last, and takes back those that lost records make doubtful. */
static void
complete_switches (StrataRecordedThread *thread, const GArray *losses)
{
  g_autoptr (GArray) given = g_steal_pointer (&thread->history.switches);
  GArray *result = thread->history.switches = g_array_sized_new (FALSE, FALSE, sizeof (StrataSwitch), given->len + 2);
  const StrataSwitch *switches = (const StrataSwitch *) given->data;
  guint next = 0;

  for (guint i = 0; i < thread->covered->len; i++)
    {
      StrataRange range = g_array_index (thread->covered, StrataRange, i);
      StrataSwitch current = { range.start, 0, STRATA_MODE_UNKNOWN };

      while (next < given->len && switches[next].time < range.start)
        next++;
      if (next < given->len && switches[next].time <= range.end)
        current = (StrataSwitch){ range.start, switches[next].core,
                                  switches[next].mode != STRATA_MODE_RUNNING ? STRATA_MODE_RUNNING
                                  : thread->is_older                         ? STRATA_MODE_OFF
                                                                             : STRATA_MODE_PREEMPTED };
      for (;; current = switches[next++])
        {
          gboolean is_last = next == given->len || switches[next].time > range.end;

          if (strata_losses_touch (losses, current.time, is_last ? range.end : switches[next].time)
              || (!is_last && (current.mode == STRATA_MODE_RUNNING) == (switches[next].mode == STRATA_MODE_RUNNING)))
            current.mode = STRATA_MODE_UNKNOWN;
          g_array_append_val (result, current);
          if (is_last)
            break;
        }
      if (range.end != G_MAXINT64)
        g_array_append_vals (result, &(StrataSwitch){ range.end, current.core, STRATA_MODE_UNKNOWN }, 1);
    }
}

void
strata_recording_read_histories (StrataRecordingReader *self)
{
  g_autoptr (GArray) losses = g_array_new (FALSE, FALSE, sizeof (StrataRange));

  strata_recording_for_each_row (self, STRATA_BLOCK_READING, take_reading, NULL, NULL);
  strata_recording_for_each_row (self, STRATA_BLOCK_SWITCH, take_switch, NULL, losses);
  strata_recording_for_each_row (self, STRATA_BLOCK_TICK, take_tick, NULL, NULL);
  strata_recording_complete_losses (self, STRATA_NOTE_PERF_LOST, losses);
  for (guint i = 0; i < self->threads->len; i++)
    {
      StrataRecordedThread *thread = self->threads->pdata[i];

      strata_sort_by_time (thread->history.switches);
      strata_sort_by_time (thread->history.ticks);
      prefer_stops (thread->history.ticks);
      complete_switches (thread, losses);
    }
}
