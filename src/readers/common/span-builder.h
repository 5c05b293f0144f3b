/* Splits the life of one thread into spans that leave no gap.
 *
 * Wrapped calls and context switches give exact edges. The kernel's counters say how long the thread ran and queued in
 * between, and the rest of the time it was blocked: for the reason of its call, or else for the one that polls saw.
 * Ticks give the stacks of the CPU time outside calls. */
#pragma once

#include "readers/common/thread-history.h"

typedef struct
{
  gint64 end; /* it starts where the one before it ends */
  gint64 address;
  guint32 stack;
  guint16 core;
  guint8 activity;
  guint8 is_estimated : 1;
  guint8 may_be_system : 1; /* private */
} StrataStateSpan;

/* Returns StrataStateSpan. None reaches across the start of an era. Any thread may call this. */
GArray *strata_build_spans (const StrataThreadHistory *history);
