/* What the holders of locks were doing while others waited for them. A contended lock belongs to whoever releases it
 * next. */
#pragma once

#include "analysis/query/query.h"

/* One stack of the holders of one lock. */
typedef struct
{
  guint32 process; /* these two are the lock, as its waiters know it */
  gint64 address;
  guint32 thread;
  guint32 stack;
  guint32 release_stack; /* where it let go; STRATA_EMPTY_STACK if it never did */
  guint32 waiter_stack;  /* of the longest wait for the lock */
  gint64 moment;         /* when that ended */
  gint64 time;           /* for which at least one of the query's waits went on */
} StrataHolding;

/* Returns StrataHolding, by process and address. Blocks, so call it from a task. */
GArray *strata_list_holdings (StrataQuery *query, GCancellable *cancellable, GError **error);
