#include "readers/gprofng/file-changes.h"

StrataFileChanges *
strata_file_changes_new (void)
{
  StrataFileChanges *self = g_new (StrataFileChanges, 1);

  *self = (StrataFileChanges){ g_array_new (FALSE, FALSE, sizeof (StrataFileChange)), g_string_chunk_new (4096) };
  return self;
}

void
strata_file_changes_free (StrataFileChanges *self)
{
  g_array_unref (self->items);
  g_string_chunk_free (self->names);
  g_free (self);
}

gint64
strata_file_changes_add (StrataDecoder *decoder, StrataFileChange change)
{
  StrataFileChanges *changes = *decoder->data;
  gsize length = strnlen (decoder->text, decoder->text_room);

  if (changes == NULL)
    changes = *decoder->data = strata_file_changes_new ();
  change.end = decoder->time;
  change.start = decoder->time - decoder->builder->values[STRATA_FIELD_DURATION][decoder->builder->n_events];
  change.tid = decoder->tid;
  change.name = length > 0 ? g_string_chunk_insert_len (changes->names, decoder->text, (gssize) length) : NULL;
  g_array_append_val (changes->items, change);
  return changes->items->len;
}
