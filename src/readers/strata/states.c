#include "readers/strata/states.h"

#include "base/sort.h"
#include "readers/common/span-events.h"
#include "readers/strata/cpu-check.h"
#include "readers/strata/event-rows.h"
#include "readers/strata/wait-events.h"
#include "readers/strata/waits.h"

#define ROWS_FOR_WORKERS 10000

#define LAST(array, Type) ((array)->len > 0 ? &g_array_index (array, Type, (array)->len - 1) : NULL)

static const StrataUsage counted_usages[] = {
  STRATA_USAGE_MINOR_FAULTS,  STRATA_USAGE_MAJOR_FAULTS,       STRATA_USAGE_INPUT_BLOCKS,
  STRATA_USAGE_OUTPUT_BLOCKS, STRATA_USAGE_VOLUNTARY_SWITCHES, STRATA_USAGE_INVOLUNTARY_SWITCHES,
};

/* A zombie's counters are final, but it ended some time before they were read: as early as they allow. */
static void
date_final_counts (StrataRecordedThread *thread, StrataCounts *final)
{
  const GArray *counts = thread->history.counts;
  const StrataStretch *wait = LAST (thread->history.waits, StrataStretch);
  StrataCounts before = counts->len > 1 ? final[-1] : (StrataCounts){ thread->history.life.start };

  for (guint i = counts->len - 1; i-- > 0 && !(before.flags & STRATA_COUNTS_QUEUED);)
    before = g_array_index (counts, StrataCounts, i);
  before.time = wait != NULL ? MAX (before.time, wait->end) : before.time;
  final->time =
      MIN (final->time, before.time + MAX (final->cpu - before.cpu, 0) + MAX (final->queued - before.queued, 0));
  final->time = MAX (final->time, MAX (thread->history.life.end, counts->len > 1 ? final[-1].time : 0));
}

static void
fix_life (const StrataRecordingReader *reader, StrataRecordedThread *thread)
{
  StrataThreadHistory *history = &thread->history;
  const StrataNoteValue *polled = &reader->run_notes[STRATA_NOTE_POLLED];
  StrataCounts *last = LAST (history->counts, StrataCounts);
  StrataStretch *wait = LAST (history->waits, StrataStretch);
  gboolean ends_waiting = wait != NULL && last != NULL && wait->start == last->time;

  if (!thread->has_ended && strata_note_is_set (polled))
    history->life.end = MAX (history->life.end, polled->time);
  if (last != NULL && thread->has_final_counts)
    date_final_counts (thread, last);
  history->life.end = MAX (history->life.end, last != NULL ? last->time : 0);
  if (ends_waiting)
    wait->end = thread->has_ended ? MIN (wait->start + thread->unchanged_for, history->life.end) : history->life.end;

  /* A thread that was found late had begun early enough for what it had used by then. */
  for (guint i = 0; last != NULL && i < history->counts->len; i++)
    {
      const StrataCounts *first = &g_array_index (history->counts, StrataCounts, i);

      history->life.start = CLAMP (first->time - first->cpu - first->queued, 0, history->life.start);
      if (first->flags & STRATA_COUNTS_QUEUED)
        break;
    }
  g_array_index (history->eras, StrataEra, 0).start = history->life.start;
}

/* Any sign of life ends a wait, whatever the poll that overlapped it has said. */
static void
trim_waits (StrataThreadHistory *history)
{
  const StrataCounts *counts = (const StrataCounts *) history->counts->data;

  for (guint i = 0, next = 0; i < history->waits->len; i++)
    {
      StrataStretch *wait = &g_array_index (history->waits, StrataStretch, i);

      while (next < history->counts->len && counts[next].time <= wait->start)
        next++;
      if (next < history->counts->len)
        wait->end = MIN (wait->end, counts[next].time);
    }
}

static gboolean
has_call_at (const GArray *calls, gint64 start)
{
  const StrataStretch *all = (const StrataStretch *) calls->data;
  gsize n = calls->len > 0 ? strata_count_at_most (&all->start, calls->len, sizeof *all, start) : 0;

  /* A copy is reported as two calls. */
  return n > 0 && all[n - 1].start == start;
}

/* A wait in a call that finished is explained by that. Any other call that polls saw lasts as long as they saw it, and
 * to the thread's end if nothing came after. */
static void
settle_open_calls (StrataRecordedThread *thread)
{
  StrataThreadHistory *history = &thread->history;
  StrataStretch *open = (StrataStretch *) thread->open_calls->data, *waits = (StrataStretch *) history->waits->data;
  const StrataStretch *last_call = LAST (history->calls, StrataStretch);
  guint n_unfinished = 0;

  for (guint i = 0, wait = 0; i < thread->open_calls->len; i++)
    {
      while (wait + 1 < history->waits->len && waits[wait].start < open[i].end)
        wait++;
      if (has_call_at (history->calls, open[i].start))
        {
          waits[wait].flags &= ~STRATA_STRETCH_OWN_REASON;
          continue;
        }
      if (n_unfinished == 0 || open[n_unfinished - 1].start != open[i].start)
        open[n_unfinished++] = open[i];
      open[n_unfinished - 1].flags |= STRATA_STRETCH_ESTIMATED;
      open[n_unfinished - 1].end = waits[wait].end;
      if (wait + 1 == history->waits->len
          && waits[wait].start == g_array_index (history->counts, StrataCounts, history->counts->len - 1).time
          && (last_call == NULL || last_call->end <= waits[wait].start))
        open[n_unfinished - 1].end = history->life.end;
    }
  g_array_set_size (thread->open_calls, n_unfinished);
  if (n_unfinished > 0)
    strata_sort_by_time (g_array_append_vals (history->calls, open, n_unfinished));
}

static void
drop_ticks_in_calls (StrataThreadHistory *history)
{
  StrataTick *ticks = (StrataTick *) history->ticks->data;
  const StrataStretch *calls = (const StrataStretch *) history->calls->data;
  guint n_kept = 0;

  for (guint i = 0, call = 0; i < history->ticks->len; i++)
    {
      while (call < history->calls->len
             && (calls[call].end <= ticks[i].time || !(calls[call].flags & STRATA_STRETCH_HAS_HANDLER)))
        call++;
      if (!ticks[i].is_in_call || (call < history->calls->len && calls[call].start <= ticks[i].time))
        ticks[n_kept++] = ticks[i];
    }
  g_array_set_size (history->ticks, n_kept);
}

static void
prepare_thread (guint index, guint worker, gpointer data)
{
  const StrataRecordingReader *reader = data;
  StrataRecordedThread *thread = reader->threads->pdata[index];

  strata_sort_by_time (thread->history.calls);
  strata_sort_by_time (thread->history.counts);
  fix_life (reader, thread);
  trim_waits (&thread->history);
  settle_open_calls (thread);
}

static void
build_thread (guint index, guint worker, gpointer data)
{
  const StrataRecordingReader *reader = data;
  StrataRecordedThread *thread = reader->threads->pdata[index];

  drop_ticks_in_calls (&thread->history);
  strata_sort_by_time (thread->history.handovers);
  thread->spans = strata_build_spans (&thread->history);
  strata_recorded_thread_trim (thread);
}

/* For a small recording, of which a job has one for each rank, starting workers takes longer than the work. */
static gboolean
for_each_thread (StrataRecordingReader *self, StrataItemFunc func)
{
  if (strata_blocks_count_rows (self->blocks, 0) > ROWS_FOR_WORKERS)
    return strata_parallel_for (self->threads->len, func, self, self->load->cancellable, NULL);
  for (guint i = 0; i < self->threads->len; i++)
    func (i, 0, self);
  return !g_cancellable_is_cancelled (self->load->cancellable);
}

/* Returns the sum of the lives of all processes. */
static double
set_lives (StrataRecordingReader *self)
{
  StrataRun *run = strata_profile_get_run (self->profile, self->run_index);
  double sum = 0;

  STRATA_FOR_EACH_IMAGE (self, image)
    {
      StrataProcess *process = strata_recorded_image_get_process (self, image);

      for (guint i = 0; i < image->entries->len; i++)
        {
          const StrataThreadEntry *entry = strata_recording_get_entry (self, g_array_index (image->entries, guint, i));
          StrataThread *thread = strata_profile_get_thread (self->profile, entry->thread);
          StrataRange life = strata_thread_entry_get_life (entry);

          thread->start = life.start;
          thread->end = life.end;
          process->start = i > 0 ? MIN (process->start, life.start) : life.start;
          process->end = i > 0 ? MAX (process->end, life.end) : life.end;
        }
      run->end = MAX (run->end, process->end);
      sum += (double) (process->end - process->start);
    }
  return sum;
}

static void
add_empty_samples (StrataProfile *profile, guint32 process, gint64 period)
{
  guint first = profile->samples->len;

  strata_add_empty_samples (profile, process, period);
  for (guint i = first; i < profile->samples->len; i++)
    {
      gint64 *usage = strata_profile_get_sample (profile, i)->usage;

      for (guint j = 0; j < G_N_ELEMENTS (counted_usages); j++)
        usage[counted_usages[j]] = 0;
      usage[STRATA_USAGE_IO_CHARACTERS] = 0;
    }
}

static void
count_cpu_without_stack (StrataRecordingReader *self, const StrataThreadEntry *entry)
{
  guint32 unsampled = g_array_index (entry->recorded->history.eras, StrataEra, entry->era).unsampled_stack;

  for (StrataSpanCursor cursor = strata_span_cursor_new (self->profile, entry->thread, entry->recorded->spans);
       strata_span_cursor_next (&cursor);)
    if (strata_activity_is_on_cpu (cursor.span.activity)
        && (cursor.span.stack == STRATA_EMPTY_STACK || cursor.span.stack == unsampled))
      self->cpu_without_stack += cursor.span.end - cursor.start;
}

static void
add_usage (StrataRecordingReader *self, const StrataThreadEntry *entry, gint64 period)
{
  const GArray *all = entry->recorded->usage;
  const StrataUsageStep *steps = (const StrataUsageStep *) all->data;
  gboolean is_last = entry->era + 1 == entry->recorded->history.eras->len;
  StrataRange life = strata_thread_entry_get_life (entry);

  for (gsize i = entry->era > 0 && all->len > 0
                     ? strata_count_at_most (&steps->time, all->len, sizeof *steps, life.start)
                     : 0;
       i < all->len && (is_last || steps[i].time <= life.end); i++)
    {
      gint64 *usage =
          strata_find_periodic_sample (self->profile, entry->image->process, period, steps[i].time - 1)->usage;

      for (guint j = 0; j < G_N_ELEMENTS (counted_usages); j++)
        usage[counted_usages[j]] += steps[i].counts[j];
      usage[STRATA_USAGE_IO_CHARACTERS] = MIN (usage[STRATA_USAGE_IO_CHARACTERS] + steps[i].characters, G_MAXINT64 / 4);
    }
}

/* Polls see the waits of a process without the library too, though not how many there were. */
static void
keep_wait_events (StrataRecordingReader *self, const StrataRecordedImage *image, GPtrArray *chunks)
{
  if (chunks->len > 0)
    strata_recording_set_measured (self, image, "sync", TRUE);
  if (strata_recording_measures (self, image, "sync"))
    g_ptr_array_extend (strata_profile_ensure_events (self->profile, STRATA_KIND_WAIT, STRATA_WAIT_FIELDS)->chunks,
                        chunks, NULL, NULL);
  g_ptr_array_set_size (chunks, 0);
}

void
strata_recording_derive_states (StrataRecordingReader *self)
{
  StrataProfile *profile = self->profile;
  g_autoptr (StrataChunkBuilder) spans = strata_chunk_builder_new (
      strata_profile_ensure_events (profile, STRATA_KIND_CLOCK, STRATA_SPAN_FIELDS)->chunks, 0, STRATA_SPAN_FIELDS);
  g_autoptr (GPtrArray) wait_chunks = g_ptr_array_new ();
  g_autoptr (StrataChunkBuilder) waits = strata_chunk_builder_new (wait_chunks, 0, STRATA_WAIT_FIELDS);

  if (!for_each_thread (self, prepare_thread))
    return;

  g_autoptr (GArray) sleeps = strata_recording_match_wakes (self);
  if (!for_each_thread (self, build_thread))
    return;
  strata_recording_check_cpu (self);

  gint64 period = strata_choose_sample_period (set_lives (self), strata_blocks_count_rows (self->blocks, 0));
  strata_recording_add_waits (self, sleeps);
  STRATA_FOR_EACH_IMAGE (self, image)
    {
      add_empty_samples (profile, image->process, period);
      spans->process = waits->process = image->process;
      for (guint i = 0; i < image->entries->len; i++)
        {
          const StrataThreadEntry *entry = strata_recording_get_entry (self, g_array_index (image->entries, guint, i));

          strata_add_span_events (profile, entry->thread, entry->recorded->spans, period, spans);
          count_cpu_without_stack (self, entry);
          add_usage (self, entry, period);
          strata_recording_add_wait_events (self, entry, waits);
        }
      strata_chunk_builder_flush (spans);
      strata_chunk_builder_flush (waits);
      keep_wait_events (self, image, wait_chunks);
    }
}
