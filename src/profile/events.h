/* The events of one kind, as chunks in recording order: roughly, but not strictly, by time. */
#pragma once

#include "profile/chunk.h"
#include "profile/kinds.h"

/* Reads the chunk at @index, for events that are read on demand. Any thread may call it. Returns a new chunk, or NULL
 * if it holds no events. */
typedef StrataChunk *(*StrataChunkLoader) (guint index, gpointer data);

typedef struct
{
  StrataKind kind;
  StrataFields fields; /* those that mean something here */
  GPtrArray *chunks;   /* StrataChunk */

  /* Set for events that are read on demand. The chunks are then outlines with no values: just the process,
   * an upper bound for n_events, and bounds (min and max) for TIME, DURATION and THREAD. */
  StrataChunkLoader load;
  gpointer load_data;
  GDestroyNotify load_destroy;
} StrataEvents;

StrataEvents *strata_events_new (StrataKind kind, StrataFields fields);
void strata_events_free (StrataEvents *self);
/* For events that are read on demand, this is only an upper bound. */
guint64 strata_events_count (const StrataEvents *self);
/* Returns the chunk with its values, or NULL if it is empty. If it had to be read, *@loaded owns it. */
const StrataChunk *strata_events_open_chunk (const StrataEvents *self, guint index, StrataChunk **loaded);

/* Names one event within its StrataEvents. */
typedef guint64 StrataEventId;
#define STRATA_EVENT_ID(chunk_index, row) ((StrataEventId) (chunk_index) *STRATA_CHUNK_SIZE + (row))
#define STRATA_EVENT_CHUNK(id) ((guint) ((id) / STRATA_CHUNK_SIZE))
#define STRATA_EVENT_ROW(id) ((guint) ((id) % STRATA_CHUNK_SIZE))

gint64 strata_events_get (const StrataEvents *self, StrataEventId id, StrataField field);
