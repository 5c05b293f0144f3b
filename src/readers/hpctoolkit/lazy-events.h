/* Events that are read from a database only when a view asks for them. Until then each chunk is an outline: its bounds,
 * without its values. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* Says which events one outline stands for. */
typedef struct
{
  HpcDatabase *database;
  guint32 thread; /* the database's */
  guint32 number; /* among the thread's chunks, from 0 */
  const StrataChunk *outline;
} HpcLazyChunk;

/* Finds or adds the events that @load reads. Its data is a GArray of HpcLazyChunk, which all databases share. */
StrataEvents *hpc_ensure_lazy_events (StrataProfile *profile, StrataKind kind, StrataFields fields,
                                      StrataChunkLoader load);
/* Returns the new outline, with the bounds of its thread set. */
StrataChunk *hpc_add_outline (StrataEvents *events, HpcLazyChunk lazy_chunk, guint64 n_events);
