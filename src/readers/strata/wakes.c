#include "readers/strata/wakes.h"

#include "readers/strata/event-rows.h"

static void
add_to_directory (StrataRecordedWakes *self, StrataPair key, gint64 since, guint32 thread)
{
  strata_wake_queues_add (&self->queues, key, (StrataWake){ since, .thread = thread, .is_end = TRUE });
}

static gint64
get_last_work (const StrataRecordedThread *thread)
{
  const GArray *ticks = thread->history.ticks, *calls = thread->history.calls;
  gint64 last = ticks->len > 0 ? g_array_index (ticks, StrataTick, ticks->len - 1).time : 0;

  if (calls->len == 0)
    return last;

  const StrataStretch *call = &g_array_index (calls, StrataStretch, calls->len - 1);
  return MAX (last, call->flags & STRATA_STRETCH_ESTIMATED ? call->start : call->end);
}

/* If no thread has called exit(), the others mostly just wait, so it is the one that worked last. */
static void
find_ending_thread (StrataRecordingReader *reader, StrataRecordedImage *image)
{
  const StrataThreadEntry *noted = image->ending;

  for (guint i = 0; noted == NULL && i < image->entries->len; i++)
    {
      const StrataThreadEntry *entry = strata_recording_get_entry (reader, g_array_index (image->entries, guint, i));

      if (image->ending == NULL || get_last_work (entry->recorded) > get_last_work (image->ending->recorded))
        image->ending = entry;
    }
}

static void
add_process_end (StrataRecordedWakes *self, const StrataRecordingReader *reader, const StrataRecordedImage *image)
{
  const StrataNoteValue *exiting = &image->notes[STRATA_NOTE_CPU_AT_EXIT],
                        *reaped = &image->notes[STRATA_NOTE_CPU_REAPED];
  const StrataThreadEntry *entry = image->ending;
  gint64 end = entry->recorded->history.life.end;
  StrataWake wake = { strata_note_is_set (exiting) ? MIN (exiting->time, end) : end,
                      strata_note_is_set (reaped) ? reaped->time : end, entry->thread, .is_end = TRUE };

  if (!entry->recorded->has_ended && !strata_note_is_set (exiting))
    return;
  add_to_directory (self, strata_queue_key (STRATA_QUEUE_BY_PID, NULL, image->row.pid),
                    strata_recording_get_time (reader, image->first->row.time), entry->thread);
  strata_wake_queues_add (&self->queues, strata_queue_key (STRATA_ON_CHILD_END, NULL, image->first->row.parent_pid),
                          wake);
  strata_wake_queues_add (&self->queues, strata_queue_key (STRATA_QUEUE_ALL_CLOSED, NULL, 0), wake);
}

static void
add_threads (StrataRecordedWakes *self, StrataRecordingReader *reader)
{
  for (guint i = 0; i < reader->notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (reader->notes, StrataNoteRow, i);
      const StrataThreadEntry *entry = strata_recording_get_entry (reader, note->subject);

      if (entry != NULL && note->code == STRATA_NOTE_ENDS_PROCESS)
        entry->image->ending = entry;
      /* A thread's descriptor lies at the top of its stack. */
      if (entry != NULL && note->code == STRATA_NOTE_THREAD_STACK
          && strata_profile_get_thread (reader->profile, entry->thread)->tid != entry->image->row.pid)
        self->handles[entry->thread - reader->first_thread] = (guint64) note->number + (guint64) note->other_number;
    }
  STRATA_FOR_EACH_THREAD (reader, entry)
    {
      guint64 handle = self->handles[entry->thread - reader->first_thread];
      gint64 start = strata_thread_entry_get_life (entry).start;

      add_to_directory (
          self,
          strata_queue_key (STRATA_QUEUE_BY_TID, NULL, strata_profile_get_thread (reader->profile, entry->thread)->tid),
          start, entry->thread);
      if (handle != 0)
        add_to_directory (self, strata_queue_key (STRATA_QUEUE_BY_HANDLE, entry->image, handle), start, entry->thread);
      if (entry->era > 0)
        strata_wake_queues_add (&self->queues, strata_queue_key (STRATA_QUEUE_ALL_CLOSED, NULL, 0),
                                (StrataWake){ start, .thread = strata_thread_entry_get_previous (entry) });
    }
  STRATA_FOR_EACH_IMAGE (reader, image)
    {
      find_ending_thread (reader, image);
      if (image->ending != NULL && image == image->first->last)
        add_process_end (self, reader, image);
    }
}

static StrataPair
find_key (const StrataRecordedWakes *self, const StrataRecordedImage *image, const StrataWakeRow *row)
{
  StrataPair thread = strata_queue_key (STRATA_QUEUE_BY_HANDLE, image, row->object);

  if (row->primitive == STRATA_ON_SIGNAL || row->primitive == STRATA_ON_SIGNAL_TO_TID)
    return strata_queue_key (row->primitive, NULL, row->object);
  /* Only the main thread's handle is not known. */
  if (row->primitive == STRATA_ON_SIGNAL_TO_PTHREAD
      && strata_interner_find (&self->queues.keys, thread.a, thread.b) == STRATA_NONE)
    return strata_queue_key (row->primitive, image, 0);
  return strata_object_queue_key (row->primitive, image, row->object, row->key);
}

static void
take_wake (StrataRecordingReader *reader, const StrataThreadEntry *entry, gint64 time, gpointer columns, gpointer data)
{
  StrataRecordedWakes *self = data;
  const StrataWakeRow *row = columns;

  if (row->primitive <= STRATA_ON_UNKNOWN || row->primitive >= STRATA_N_PRIMITIVES)
    return;

  StrataPair key = find_key (self, entry->image, row);
  strata_wake_queues_add (&self->queues, key,
                          (StrataWake){ time, .thread = entry->thread, strata_recording_get_stack (reader, row->stack),
                                        .n_woken = CLAMP (row->n_woken, 0, G_MAXUINT16),
                                        .wakes_all = row->n_woken == 0 });
  if (row->primitive == STRATA_ON_FUTEX)
    strata_interner_add (&self->futex_wakers, strata_interner_find (&self->queues.keys, key.a, key.b), entry->thread);
}

static void
add_on_end (StrataRecordedWakes *self, StrataQueueKind kind, guint32 end, StrataWake wake)
{
  if (end != STRATA_NONE)
    strata_wake_queues_add (&self->queues, strata_queue_key (kind, NULL, end), wake);
}

/* A process also gives up its locks on a file by closing that, or by ending. */
static void
add_file_unlocks (StrataRecordedWakes *self, const StrataRecordingReader *reader)
{
  g_auto (StrataInterner) lockers = { 0 }; /* (file, the id of the process's last image) */

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < reader->waking_calls->len; i++)
      {
        const StrataWakingCall *call = &g_array_index (reader->waking_calls, StrataWakingCall, i);
        gboolean closes = (call->io_kind & STRATA_IO_TYPE_MASK) == STRATA_IO_CLOSE;

        if (!closes && !(call->io_kind & STRATA_IO_FILE_LOCK))
          continue;

        guint32 file = self->ends[call->descriptor].own;
        gint64 image = strata_recording_get_entry_of (reader, call->thread)->image->first->last->row.id;
        if (pass == 0 && !closes)
          strata_interner_add (&lockers, file, image);
        if (pass == 1
            && (closes ? strata_interner_find (&lockers, file, image) != STRATA_NONE
                       : (call->io_kind & STRATA_IO_UNLOCK) != 0))
          add_on_end (self, STRATA_QUEUE_UNLOCKED, file,
                      (StrataWake){ call->start, call->end, call->thread, call->stack });
      }
  for (guint i = 0; i < lockers.len; i++)
    {
      const StrataRecordedImage *image = strata_recording_get_image (reader, (gint64) lockers.pairs[i].b);
      const StrataNoteValue *exiting = &image->notes[STRATA_NOTE_CPU_AT_EXIT];

      if (image->ending != NULL && image->ending->recorded->has_ended)
        add_on_end (
            self, STRATA_QUEUE_UNLOCKED, lockers.pairs[i].a,
            (StrataWake){ strata_note_is_set (exiting) ? exiting->time : image->ending->recorded->history.life.end,
                          .thread = image->ending->thread, .is_end = TRUE });
    }
}

static void
add_transfers (StrataRecordedWakes *self, const StrataRecordingReader *reader)
{
  for (guint i = 0; i < reader->waking_calls->len; i++)
    {
      const StrataWakingCall *call = &g_array_index (reader->waking_calls, StrataWakingCall, i);
      const StrataChannelEnd *end = &self->ends[call->descriptor];
      StrataWake wake = { call->start, call->end, call->thread, call->stack, call->n_bytes };
      guint type = call->io_kind & STRATA_IO_TYPE_MASK;

      if (type <= STRATA_IO_WRITE || type == STRATA_IO_CLOSE)
        add_on_end (self,
                    type == STRATA_IO_READ    ? STRATA_QUEUE_ROOM
                    : type == STRATA_IO_WRITE ? STRATA_QUEUE_DATA
                                              : STRATA_QUEUE_CLOSED,
                    end->peer, wake);
      else if (call->io_kind & STRATA_IO_CONNECT)
        {
          add_on_end (self, STRATA_QUEUE_CONNECTED, end->peer, wake);
          add_on_end (self, STRATA_QUEUE_DATA, end->is_inside ? end->listener : STRATA_NONE, wake);
        }
    }
}

void
strata_recorded_wakes_init (StrataRecordedWakes *self, StrataRecordingReader *reader)
{
  *self = (StrataRecordedWakes){ .ends = strata_recording_list_channel_ends (reader),
                                 g_array_new (FALSE, FALSE, sizeof (StrataRange)),
                                 strata_blocks_may_lack (reader->blocks, STRATA_BLOCK_IO),
                                 g_new0 (guint64, reader->profile->threads->len - reader->first_thread + 1) };
  add_threads (self, reader);
  strata_recording_for_each_row (reader, STRATA_BLOCK_WAKE, take_wake, self, self->losses);
  strata_recording_complete_losses (reader, STRATA_NOTE_EVENTS_LOST, self->losses);
  if (reader->run.flags & STRATA_RUN_WAKES)
    {
      add_transfers (self, reader);
      add_file_unlocks (self, reader);
    }
  g_array_set_size (reader->waking_calls, 0);
  strata_wake_queues_close (&self->queues);
}

void
strata_recorded_wakes_clear (StrataRecordedWakes *self)
{
  strata_wake_queues_clear (&self->queues);
  strata_interner_clear (&self->futex_wakers);
  g_clear_pointer (&self->losses, g_array_unref);
  g_free (self->ends);
  g_free (self->handles);
}

guint32
strata_recorded_wakes_find_thread (const StrataRecordedWakes *self, gint64 tid, gint64 time)
{
  const StrataWake *found =
      strata_wake_queues_find_latest (&self->queues, strata_queue_key (STRATA_QUEUE_BY_TID, NULL, tid), time);

  return found != NULL ? found->thread : STRATA_NONE;
}
