#include "readers/strata/parts.h"

#include "readers/strata/calls.h"
#include "readers/strata/definitions.h"
#include "readers/strata/facts.h"
#include "readers/strata/histories.h"
#include "readers/strata/io-labels.h"
#include "readers/strata/memory-events.h"
#include "readers/strata/processes.h"
#include "readers/strata/remarks.h"
#include "readers/strata/states.h"

#include "base/input.h"

#include <glib/gi18n-lib.h>

/* About a year. With very many threads the limit is lower, so that the sum of their lives fits a number. */
#define LONGEST_RUN (G_GINT64_CONSTANT (1) << 55)
#define LATEST_TIME (G_MAXINT64 / 4)
#define LARGEST_OFFSET (G_MAXINT64 / 2)

static gboolean
starts_with_magic (const char *folder, const char *name, gboolean *exists)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char magic[sizeof STRATA_BLOCK_MAGIC] = "";

  *exists = strata_input_read_start (path, magic, strlen (STRATA_BLOCK_MAGIC)) >= 0;
  return g_str_equal (magic, STRATA_BLOCK_MAGIC);
}

/* Either file may be lost or damaged, and other folders have files with such plain names too. */
gboolean
strata_folder_is_part (const char *folder)
{
  gboolean has_observations, has_definitions;

  return starts_with_magic (folder, STRATA_OBSERVATIONS_FILE, &has_observations)
         || starts_with_magic (folder, STRATA_DEFINITIONS_FILE, &has_definitions)
         || (has_observations && (has_definitions || g_str_has_suffix (folder, ".er")));
}

static gboolean
read_run (StrataRecordingReader *self, gint64 delay)
{
  g_autoptr (GArray) runs = strata_blocks_read_rows (self->blocks, STRATA_BLOCK_RUN);
  guint64 n_threads = strata_blocks_count_rows (self->blocks, STRATA_BLOCK_THREAD);

  if (runs->len == 0 || g_array_index (runs, StrataRunRow, 0).time < 0
      || g_array_index (runs, StrataRunRow, 0).time > LATEST_TIME)
    return FALSE;
  self->run = g_array_index (runs, StrataRunRow, 0);
  self->longest = MIN (LONGEST_RUN, G_MAXINT64 / 16 / (gint64) MIN (n_threads + 1, 16384));
  self->run.time -= delay;

  self->notes = strata_blocks_read_rows (self->blocks, STRATA_BLOCK_NOTE);
  for (guint code = 0; code < STRATA_N_NOTE_CODES; code++)
    self->run_notes[code].time = STRATA_NOT_RECORDED;
  for (guint i = 0; i < self->notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (self->notes, StrataNoteRow, i);
      gint64 time = MAX (strata_recording_get_time (self, note->time), 0);

      if (note->code >= STRATA_NOTE_POLLED && note->code <= STRATA_NOTE_STOPPED_EARLY)
        self->run_notes[note->code] = (StrataNoteValue){ time, CLAMP (note->number, 0, G_MAXINT64 / 8) };
    }
  return TRUE;
}

static gboolean
refuse (const StrataRecordingReader *self, GError **error)
{
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
               strata_blocks_is_growing (self->blocks)
                   ? _ ("“%s” is only just being recorded. Try again in a moment.")
                   : _ ("“%s” is damaged or cut off: neither of its files says what was recorded."),
               self->name);
  return FALSE;
}

static gboolean
open_part (StrataRecordingReader *self, StrataLoad *load, const StrataRecordingPart *part, StrataProgress *progress,
           GError **error)
{
  *self = (StrataRecordingReader){ load,
                                   load->profile,
                                   strata_profile_intern (load->profile, part->name),
                                   part->folder,
                                   part->whole,
                                   part->rank,
                                   .run_index = part->run,
                                   .objects = part->objects };
  self->blocks = strata_blocks_open (part->folder, part->name, progress, error);
  return self->blocks != NULL && (read_run (self, part->delay) || refuse (self, error));
}

gboolean
strata_recording_part_read_clock (StrataLoad *load, const StrataRecordingPart *part, StrataPartClock *clock,
                                  GError **error)
{
  g_auto (StrataRecordingReader) self = { 0 };

  if (!open_part (&self, load, part, NULL, error))
    {
      clock->is_growing = self.blocks != NULL && strata_blocks_is_growing (self.blocks);
      return FALSE;
    }

  g_autoptr (GArray) ends = strata_blocks_read_rows (self.blocks, STRATA_BLOCK_END);
  gint64 offset = CLAMP (self.run.wall_offset, -LATEST_TIME, LARGEST_OFFSET),
         last_offset = ends->len > 0 ? g_array_index (ends, StrataEndRow, 0).wall_offset : offset;

  strata_recording_read_strings (&self);
  *clock = (StrataPartClock){ self.run.time,
                              self.run.time,
                              CLAMP (self.run.date, 0, G_MAXUINT32),
                              CLAMP (self.run.clock_offset, -LATEST_TIME, LATEST_TIME),
                              offset,
                              CLAMP (last_offset, -LATEST_TIME, LARGEST_OFFSET) - offset,
                              CLAMP (self.run.wall_error, 0, G_MAXINT64 / 8),
                              strata_recording_get_text (&self, self.run.host),
                              strata_recording_get_text (&self, self.run.boot),
                              strata_blocks_is_growing (self.blocks) };
  for (guint i = 0; i < self.notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (self.notes, StrataNoteRow, i);

      clock->has_launcher |= note->code == STRATA_NOTE_RANK;
      if (note->code == STRATA_NOTE_POLLED || note->code == STRATA_NOTE_THREAD_END)
        clock->end = MAX (clock->end, clock->start + strata_recording_get_time (&self, note->time));
    }
  return TRUE;
}

gboolean
strata_recording_part_read (StrataLoad *load, const StrataRecordingPart *part, GError **error)
{
  g_auto (StrataRecordingReader) self = { 0 };

  if (!open_part (&self, load, part, load->progress, error))
    return FALSE;
  strata_profile_get_run (load->profile, part->run)->may_grow |= strata_blocks_is_growing (self.blocks);
  strata_recording_read_strings (&self);
  strata_recording_read_code (&self);
  if (!strata_recording_read_processes (&self))
    return refuse (&self, error);
  strata_recording_read_descriptors (&self);
  strata_recording_read_histories (&self);
  strata_recording_read_calls (&self);

  guint first_heap_chunk = strata_recording_read_memory_events (&self);
  g_autoptr (GArray) ends = strata_blocks_read_rows (self.blocks, STRATA_BLOCK_END);
  strata_recording_derive_states (&self);
  if (g_cancellable_set_error_if_cancelled (load->cancellable, error))
    return FALSE;
  strata_recording_label_files (&self);
  strata_recording_add_facts (&self);
  strata_recording_add_remarks (&self, ends->len > 0);
  strata_recording_match_heap_blocks (&self, first_heap_chunk);
  return !g_cancellable_set_error_if_cancelled (load->cancellable, error);
}
