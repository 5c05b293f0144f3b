/* Matches a process's heap blocks with their releases. */
#pragma once

#include "profile/events.h"

#include <gio/gio.h>

/* HTYPE. */
typedef enum
{
  STRATA_HEAP_CALL_MALLOC,
  STRATA_HEAP_CALL_FREE,
  STRATA_HEAP_CALL_REALLOC,
  STRATA_HEAP_CALL_MMAP,
  STRATA_HEAP_CALL_MUNMAP,
  STRATA_N_HEAP_CALLS
} StrataHeapPacket;

/* The LEAKED column of @chunks holds each realloc's old address, or 0. Sets it, LIFETIME and CATEGORY.
 *
 * gprofng leaves the old address out. But a new block proves that those it overlaps were released. Returns how many
 * leaks may still be blocks that a realloc moved. */
guint strata_blocks_match (GPtrArray *chunks, gint64 end, GCancellable *cancellable);
