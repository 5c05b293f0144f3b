/* Matches a process's heap blocks with their releases. */
#pragma once

#include "profile/events.h"

#include <gio/gio.h>

/* The HTYPE of a heap packet. */
typedef enum
{
  STRATA_HEAP_CALL_MALLOC,
  STRATA_HEAP_CALL_FREE,
  STRATA_HEAP_CALL_REALLOC,
  STRATA_HEAP_CALL_MMAP,
  STRATA_HEAP_CALL_MUNMAP,
  STRATA_N_HEAP_CALLS
} StrataHeapPacketType;

/* Sets the LEAKED, LIFETIME and CATEGORY columns of @chunks. Before the call, LEAKED holds each realloc's old address,
 * or 0. gprofng does not record that address, but a new block proves that the blocks it overlaps were released. Returns
 * how many of the leaks may really be blocks that a realloc moved. */
guint strata_heap_blocks_match (GPtrArray *chunks, gint64 end, GCancellable *cancellable);
