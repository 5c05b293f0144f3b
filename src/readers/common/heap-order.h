/* Gives a process's heap events in time order. Each address gets a rank: its index among all the addresses, sorted. */
#pragma once

#include "profile/events.h"

typedef struct
{
  gint64 time;
  StrataEventId id;
  gint64 size;
  guint32 rank; /* of its address */
  guint32 type;
} StrataOrderedHeapEvent;

typedef struct _StrataHeapOrder StrataHeapOrder;

StrataHeapOrder *strata_heap_order_new (GPtrArray *chunks);
void strata_heap_order_free (StrataHeapOrder *self);
/* gint64, by rank. */
const GArray *strata_heap_order_get_addresses (const StrataHeapOrder *self);
/* The next few events (StrataOrderedHeapEvent), which may be none, or NULL at the end. Ties keep the file's order. */
const GArray *strata_heap_order_next (StrataHeapOrder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataHeapOrder, strata_heap_order_free)
