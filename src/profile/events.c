#include "profile/events.h"

StrataEvents *
strata_events_new (StrataKind kind, StrataFields fields)
{
  StrataEvents *self = g_new0 (StrataEvents, 1);

  self->kind = kind;
  self->fields = fields;
  self->chunks = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_chunk_free);
  return self;
}

void
strata_events_free (StrataEvents *self)
{
  if (self->load_destroy != NULL)
    self->load_destroy (self->load_data);
  g_ptr_array_unref (self->chunks);
  g_free (self);
}

guint64
strata_events_count (const StrataEvents *self)
{
  guint64 count = 0;

  for (guint i = 0; i < self->chunks->len; i++)
    count += ((const StrataChunk *) g_ptr_array_index (self->chunks, i))->n_events;
  return count;
}

const StrataChunk *
strata_events_open_chunk (const StrataEvents *self, guint index, StrataChunk **loaded)
{
  *loaded = self->load != NULL ? self->load (index, self->load_data) : NULL;
  return self->load != NULL ? *loaded : g_ptr_array_index (self->chunks, index);
}

gint64
strata_events_get (const StrataEvents *self, StrataEventId id, StrataField field)
{
  g_autoptr (StrataChunk) loaded = NULL;
  const StrataChunk *chunk = strata_events_open_chunk (self, STRATA_EVENT_CHUNK (id), &loaded);

  /* A file that is read on demand can have been cut since the id was handed out. */
  if (chunk == NULL || STRATA_EVENT_ROW (id) >= chunk->n_events)
    return 0;
  return strata_chunk_get (chunk, field, STRATA_EVENT_ROW (id));
}
