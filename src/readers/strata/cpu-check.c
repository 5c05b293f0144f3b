#include "readers/strata/cpu-check.h"

/* It takes no longer to end a thread. Any more belongs to threads that were never seen. */
#define LONGEST_THREAD_EXIT 500000

static gint64
sum_cpu (const StrataRecordedThread *thread)
{
  gint64 time = thread->history.life.start, sum = 0;

  for (guint i = 0; i < thread->spans->len; i++)
    {
      const StrataStateSpan *span = &g_array_index (thread->spans, StrataStateSpan, i);

      sum += strata_activity_is_on_cpu (span->activity) ? span->end - time : 0;
      time = span->end;
    }
  return sum;
}

static void
add_exit (StrataRecordedThread *thread, gint64 length)
{
  const StrataEra *era = &g_array_index (thread->history.eras, StrataEra, thread->history.eras->len - 1);
  guint16 core =
      thread->spans->len > 0 ? g_array_index (thread->spans, StrataStateSpan, thread->spans->len - 1).core : 0;

  thread->history.life.end += length;
  if (length > 0)
    g_array_append_vals (
        thread->spans,
        &(StrataStateSpan){ thread->history.life.end, 0, era->unsampled_stack, core, STRATA_ACTIVITY_SYSTEM, TRUE }, 1);
}

/* The kernel's count for the process, as far as the recording covers it; or -1. */
static gint64
find_total (const StrataRecordedImage *first)
{
  const StrataNoteValue *notes = first->last->notes, *at_exit = &notes[STRATA_NOTE_CPU_AT_EXIT];
  const StrataNoteValue *before = &first->notes[STRATA_NOTE_CPU_BEFORE];
  gint64 total = strata_note_is_set (at_exit) ? at_exit->number : -1;

  if (strata_note_is_set (&notes[STRATA_NOTE_CPU_SO_FAR]))
    total = MAX (total, notes[STRATA_NOTE_CPU_SO_FAR].number);
  /* Its parent's count includes its children. */
  if (strata_note_is_set (&notes[STRATA_NOTE_CPU_REAPED]) && (strata_note_is_set (at_exit) || !first->has_children))
    total =
        MAX (total, notes[STRATA_NOTE_CPU_REAPED].number - (strata_note_is_set (at_exit) ? at_exit->other_number : 0));
  return strata_note_is_set (before) ? (before->number >= 0 ? total - before->number : -1) : total;
}

/* Returns what is left unexplained. */
static gint64
check_process (StrataRecordingReader *self, const StrataRecordedImage *first, const GPtrArray *threads)
{
  const StrataNoteValue *notes = first->last->notes, *at_exit = &notes[STRATA_NOTE_CPU_AT_EXIT];
  gboolean has_ended = strata_note_is_set (at_exit) || strata_note_is_set (&notes[STRATA_NOTE_EXIT]);
  gint64 total = MIN (find_total (first), self->longest * (gint64) threads->len), missing = total;
  g_autoptr (GPtrArray) open_ended = g_ptr_array_new ();
  StrataRecordedThread *last = NULL;

  for (guint i = 0; i < threads->len; i++)
    {
      StrataRecordedThread *thread = threads->pdata[i];
      gint64 cpu = sum_cpu (thread);

      self->cpu += cpu;
      missing -= cpu;
      if (thread->has_ended && !thread->has_final_counts)
        g_ptr_array_add (open_ended, thread);
      last = last == NULL || thread->history.life.end >= last->history.life.end ? thread : last;
    }
  if (missing <= 0 || last == NULL)
    return 0;

  gint64 left = missing;
  /* The last thread to end also gives back the process's memory. */
  if (has_ended && !last->has_final_counts && strata_note_is_set (at_exit) && total > at_exit->number)
    {
      gint64 length = MIN (MIN (left, total - at_exit->number), self->longest);

      add_exit (last, length);
      left -= length;
    }
  else if (has_ended && !last->has_final_counts && threads->len == 1
           && strata_note_is_set (&notes[STRATA_NOTE_CPU_REAPED]))
    {
      gint64 length = CLAMP (notes[STRATA_NOTE_CPU_REAPED].time - last->history.life.end, 0, left);

      add_exit (last, length);
      left -= length;
    }
  for (guint i = 0; i < open_ended->len; i++)
    {
      gint64 length = MIN (left / (open_ended->len - i), LONGEST_THREAD_EXIT);

      add_exit (open_ended->pdata[i], length);
      left -= length;
    }
  self->cpu += missing - left;
  return left;
}

void
strata_recording_check_cpu (StrataRecordingReader *self)
{
  g_autoptr (GHashTable) by_process = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  const StrataNoteValue *whole = &self->run_notes[STRATA_NOTE_RUN_CPU];

  for (guint id = 0; id < self->entries->len; id++)
    {
      const StrataThreadEntry *entry = strata_recording_get_entry (self, id);

      if (entry == NULL || entry->era > 0)
        continue;
      if (!g_hash_table_contains (by_process, entry->image->first))
        g_hash_table_insert (by_process, entry->image->first, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_process, entry->image->first), entry->recorded);
    }
  STRATA_FOR_EACH_IMAGE (self, image)
    if (g_hash_table_contains (by_process, image))
      self->unrecorded_cpu += check_process (self, image, g_hash_table_lookup (by_process, image));
  /* Whole processes can be too brief to be seen. */
  if (strata_note_is_set (whole))
    self->unrecorded_cpu = MAX (self->unrecorded_cpu, whole->number - self->cpu);
}
