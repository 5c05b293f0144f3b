#include "readers/strata/event-rows.h"

#include "base/sort.h"

void
strata_recording_for_each_row (StrataRecordingReader *self, StrataBlockKind kind, StrataEventRowFunc func,
                               gpointer data, GArray *losses)
{
  g_autoptr (StrataBlockDecoder) decoder = strata_block_decoder_new ();
  guint n_blocks = strata_blocks_count (self->blocks, kind);
  gint64 row[STRATA_MAX_BLOCK_COLUMNS], latest = 0;
  gboolean is_after_loss = FALSE;

  for (guint block = 0; block < n_blocks && !g_cancellable_is_cancelled (self->load->cancellable); block++)
    {
      guint n_rows = strata_blocks_decode (self->blocks, kind, block, decoder);
      StrataRange gap = { latest, G_MAXINT64 };

      for (guint i = 0; i < n_rows; i++)
        {
          strata_blocks_get_row (decoder, kind, i, row);

          const StrataThreadEntry *entry = strata_recording_get_entry (self, row[0]);
          gint64 time = strata_recording_get_time (self, row[1]);
          self->n_impossible += entry == NULL || time < 0;
          if (entry == NULL || time < 0)
            continue;
          func (self, entry, time, row, data);
          gap.end = MIN (gap.end, time);
          latest = MAX (latest, time);
        }
      is_after_loss |= n_rows == 0 || strata_blocks_follows_gap (self->blocks, kind, block);
      if (is_after_loss && n_rows > 0 && losses != NULL)
        g_array_append_val (losses, gap);
      is_after_loss &= n_rows == 0;
    }
  is_after_loss |= strata_blocks_follows_gap (self->blocks, kind, n_blocks);
  if (losses != NULL && (is_after_loss || strata_blocks_count (self->blocks, STRATA_BLOCK_END) == 0))
    g_array_append_vals (
        losses,
        &(StrataRange){ is_after_loss ? latest : MAX (latest, self->run_notes[STRATA_NOTE_POLLED].time), G_MAXINT64 },
        1);
}

/* Leaves them sorted by their start, and each ending no earlier than those before it. */
void
strata_recording_complete_losses (const StrataRecordingReader *self, StrataNoteCode code, GArray *losses)
{
  for (guint i = 0; i < self->notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (self->notes, StrataNoteRow, i);

      if (note->code == code && (note->other_number != 0 || code == STRATA_NOTE_PERF_LOST))
        g_array_append_vals (losses,
                             &(StrataRange){ strata_recording_get_time (self, note->other_number),
                                             strata_recording_get_time (self, note->time) },
                             1);
    }
  strata_sort_by_time (losses);
  for (guint i = 1; i < losses->len; i++)
    g_array_index (losses, StrataRange, i).end =
        MAX (g_array_index (losses, StrataRange, i).end, g_array_index (losses, StrataRange, i - 1).end);
}

gboolean
strata_losses_touch (const GArray *losses, gint64 start, gint64 end)
{
  const StrataRange *ranges = (const StrataRange *) losses->data;
  gsize n = losses->len > 0 ? strata_count_at_most (&ranges->start, losses->len, sizeof *ranges, end) : 0;

  return n > 0 && ranges[n - 1].end >= start;
}
