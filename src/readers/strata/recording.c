#include "readers/strata/recording.h"

/* Ids are dense, but for those whose rows were lost. */
#define SPARE_IDS 100000

#define NEW_ARRAY(Type) g_array_new (FALSE, FALSE, sizeof (Type))

StrataRecordedThread *
strata_recorded_thread_new (void)
{
  StrataRecordedThread *self = g_new0 (StrataRecordedThread, 1);

  self->history =
      (StrataThreadHistory){ { G_MAXINT64, 0 },         NEW_ARRAY (StrataEra),     NEW_ARRAY (StrataCounts),
                             NEW_ARRAY (StrataStretch), NEW_ARRAY (StrataStretch), NEW_ARRAY (StrataSwitch),
                             NEW_ARRAY (StrataTick),    NEW_ARRAY (StrataWakeup),  NEW_ARRAY (StrataHandover) };
  self->usage = NEW_ARRAY (StrataUsageStep);
  self->breaks = NEW_ARRAY (gint64);
  self->covered = NEW_ARRAY (StrataRange);
  self->open_calls = NEW_ARRAY (StrataStretch);
  return self;
}

void
strata_recorded_thread_trim (StrataRecordedThread *self)
{
  GArray **arrays[] = { &self->history.counts,    &self->history.calls, &self->history.waits, &self->history.switches,
                        &self->history.ticks,     &self->breaks,        &self->covered,       &self->history.wakeups,
                        &self->history.handovers, &self->open_calls };

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_clear_pointer (arrays[i], g_array_unref);
}

void
strata_recorded_thread_free (StrataRecordedThread *self)
{
  strata_recorded_thread_trim (self);
  g_array_unref (self->history.eras);
  g_array_unref (self->usage);
  g_clear_pointer (&self->spans, g_array_unref);
  g_free (self);
}

void
strata_recorded_image_free (StrataRecordedImage *self)
{
  if (self == NULL)
    return;
  g_array_unref (self->code);
  g_array_unref (self->entries);
  g_array_unref (self->titles);
  g_free (self);
}

void
strata_recording_reader_clear (StrataRecordingReader *self)
{
  GArray **arrays[] = { &self->notes,          &self->stacks,           &self->binaries,  &self->entries,
                        &self->descriptors,    &self->descriptor_types, &self->event_ids, &self->entry_ids,
                        &self->blocking_calls, &self->waking_calls };

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_clear_pointer (arrays[i], g_array_unref);
  g_clear_pointer (&self->strings, g_ptr_array_unref);
  g_clear_pointer (&self->images, g_ptr_array_unref);
  g_clear_pointer (&self->threads, g_ptr_array_unref);

  g_clear_pointer (&self->blocks, strata_blocks_free);
  g_free (self->descriptor_uses);
}

gboolean
strata_recording_admit_id (StrataRecordingReader *self, gint64 id)
{
  gboolean is_possible =
      id > 0 && (guint64) id <= MIN (strata_blocks_count_rows (self->blocks, 0) + SPARE_IDS, G_MAXINT32 - 1);

  self->n_impossible += !is_possible;
  return is_possible;
}

const char *
strata_recording_get_string (const StrataRecordingReader *self, gint64 id)
{
  return (guint64) id < self->strings->len ? self->strings->pdata[id] : NULL;
}

const char *
strata_recording_get_text (const StrataRecordingReader *self, gint64 id)
{
  return strata_profile_intern (self->profile, strata_recording_get_string (self, id));
}

StrataRecordedImage *
strata_recording_get_image (const StrataRecordingReader *self, gint64 id)
{
  return (guint64) id < self->images->len ? self->images->pdata[id] : NULL;
}

const StrataRecordedBinary *
strata_recording_get_binary (const StrataRecordingReader *self, gint64 id)
{
  static const StrataRecordedBinary none = { 0 };

  return (guint64) id < self->binaries->len ? &g_array_index (self->binaries, StrataRecordedBinary, id) : &none;
}

static guint
find_metric (const StrataRecordingReader *self, const char *id)
{
  return strata_profile_get_metric_index (self->profile, strata_profile_find_metric (self->profile, id));
}

void
strata_recording_set_measured (const StrataRecordingReader *self, const StrataRecordedImage *image, const char *metric,
                               gboolean measured)
{
  strata_profile_set_measured (self->profile, image->process, find_metric (self, metric), measured);
}

gboolean
strata_recording_measures (const StrataRecordingReader *self, const StrataRecordedImage *image, const char *metric)
{
  return strata_profile_measures (self->profile, image->process, find_metric (self, metric));
}

gboolean
strata_recording_is_measured (const StrataRecordingReader *self, const char *metric)
{
  STRATA_FOR_EACH_IMAGE (self, image)
    if (strata_recording_measures (self, image, metric))
      return TRUE;
  return FALSE;
}
