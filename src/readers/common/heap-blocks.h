/* Matches a process's heap blocks with their releases. */
#pragma once

#include "format/observations.h"
#include "profile/events.h"

#include <gio/gio.h>

/* Sets the LEAKED, LIFETIME and CATEGORY columns of @chunks. Before the call, LEAKED holds each realloc's old address,
 * or 0. gprofng does not record that address, but a new block proves that the blocks it overlaps were released. Returns
 * how many of the leaks may really be blocks that a realloc moved. */
guint strata_heap_blocks_match (GPtrArray *chunks, gint64 end, GCancellable *cancellable);
