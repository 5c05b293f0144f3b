/* Sums what a query keeps of each step of the critical path. */
#pragma once

#include "analysis/query/call-sites.h"

typedef struct
{
  gint64 cpu;
  gint64 queued;
  gint64 blocked;     /* for a timer, the disk or the outside, or while the wake-up took effect */
  gint64 unexplained; /* blocked, and by whom it was woken is not known */
  guint32 stack;      /* the costliest in the function that took most of the time */
} StrataStepSums;

typedef struct
{
  StrataQuery *query; /* keeps only time on the path */
  const StrataCriticalPath *path;
  StrataStepSums *steps;
  StrataStepSums total;
  gint64 on_timers;
} StrataPathSums;

static inline gint64
strata_step_sums_get_time (const StrataStepSums *self)
{
  return self->cpu + self->queued + self->blocked + self->unexplained;
}

/* The path is the one that the query's filter tests, or else that of the whole run. The profile must have wakers. It
 * blocks, so call it from a task. */
StrataPathSums *strata_path_sums_compute (StrataQuery *query, GCancellable *cancellable, GError **error);
void strata_path_sums_free (StrataPathSums *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataPathSums, strata_path_sums_free)
