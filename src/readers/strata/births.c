#include "readers/strata/births.h"

#include "readers/strata/event-rows.h"

#define MOST_LOOKS 64

/* The last start that no other thread has taken. @creator narrows it, unless it is STRATA_NONE. */
static StrataWake *
take_start (const StrataRecordedWakes *wakes, StrataPair key, gint64 time, guint32 creator)
{
  guint n;
  StrataWake *starts = strata_wake_queues_list (&wakes->queues, key, time, &n);

  for (guint i = n; i-- > 0 && n - i < MOST_LOOKS;)
    if (starts[i].taken_by == STRATA_NONE && (creator == STRATA_NONE || starts[i].thread == creator))
      {
        strata_wake_take (&starts[i], 0);
        return &starts[i];
      }
  return NULL;
}

static guint32
find_only_thread (const StrataRecordingReader *reader, const StrataRecordedImage *image, const StrataThreadEntry *born)
{
  const StrataThreadEntry *first = strata_recording_get_entry (reader, g_array_index (image->entries, guint, 0));
  const StrataThreadEntry *second =
      image->entries->len > 1 ? strata_recording_get_entry (reader, g_array_index (image->entries, guint, 1)) : NULL;

  return second == NULL || second == born || second->time > born->time ? first->thread : STRATA_NONE;
}

static void
find_creator (const StrataRecordingReader *reader, const StrataRecordedWakes *wakes, const StrataThreadEntry *entry,
              StrataWait *birth)
{
  gboolean is_main = strata_recording_get_entry (reader, g_array_index (entry->image->entries, guint, 0)) == entry;
  const StrataRecordedImage *image = is_main ? entry->image->parent : entry->image;
  const StrataWake *start;

  if (image == NULL || image->entries->len == 0)
    return;

  StrataPair key = strata_queue_key (is_main ? STRATA_ON_NEW_PROCESS : STRATA_ON_NEW_THREAD, image, 0);
  start = take_start (wakes, key, birth->start, birth->waker);
  start = start != NULL ? start : take_start (wakes, key, entry->time, birth->waker);
  /* With a start lost, another's would be taken for it. */
  if (start != NULL && (birth->waker != STRATA_NONE || !strata_losses_touch (wakes->losses, start->time, entry->time)))
    {
      birth->waker = start->thread;
      birth->waker_stack = start->stack;
    }
  else if (birth->waker == STRATA_NONE)
    birth->waker = find_only_thread (reader, image, entry);
}

void
strata_recording_add_births (const StrataRecordingReader *reader, const StrataRecordedWakes *wakes, GArray *sleeps)
{
  g_autofree guint32 *noted = g_new0 (guint32, reader->profile->threads->len - reader->first_thread + 1);

  for (guint i = 0; i < reader->notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (reader->notes, StrataNoteRow, i);
      const StrataThreadEntry *entry = strata_recording_get_entry (reader, note->subject);
      const StrataThreadEntry *creator = strata_recording_get_entry (reader, note->number);

      if (note->code == STRATA_NOTE_CREATOR && entry != NULL && creator != NULL)
        noted[entry->thread - reader->first_thread] = creator->thread + 1;
    }
  STRATA_FOR_EACH_THREAD (reader, entry)
    {
      gint64 start = strata_thread_entry_get_life (entry).start;
      StrataSleep sleep = { strata_wait_new (entry->thread, STRATA_EMPTY_STACK, (StrataRange){ start, start },
                                             entry->era > 0 ? STRATA_AWAITS_EXEC : STRATA_AWAITS_START),
                            start, .call = STRATA_NONE, .is_certain = TRUE };

      sleep.wait.woken = start;
      sleep.wait.waker =
          entry->era > 0 ? strata_thread_entry_get_previous (entry) : noted[entry->thread - reader->first_thread] - 1;
      if (entry->era == 0)
        find_creator (reader, wakes, entry, &sleep.wait);
      if (sleep.wait.waker < entry->thread)
        g_array_append_val (sleeps, sleep);
    }
}
