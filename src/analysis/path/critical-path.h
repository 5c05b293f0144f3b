/* The critical path: the chain of work that a moment was waiting for. It follows a thread back in time, and moves to
 * the waker wherever that thread was woken, and to the creator at its start. Immutable, so any thread may use it. */
#pragma once

#include "profile/profile.h"

/* The filter that keeps the path of the whole run. */
#define STRATA_CRITICAL_PATH_FILTER "CRITICAL_PATH"

/* A stretch of time for which the path stays on one thread. */
typedef struct
{
  StrataRange time;
  guint32 thread;
  guint32 wait; /* the one whose end began the step; STRATA_NONE if the path is not known before it */
} StrataPathStep;

typedef struct
{
  guint n_steps;
  StrataPathStep *steps; /* by run, and then in time order */

  /* Private. */
  guint32 *thread_starts;
  StrataRange *times_by_thread;
  guint32 *steps_by_thread;
} StrataCriticalPath;

/* Sets @error, which says how to record wake-ups, unless the profile has them. */
gboolean strata_profile_check_wakers (const StrataProfile *profile, GError **error);

/* The path to the end of each run. The profile must have wakers, and owns the result. */
StrataCriticalPath *strata_critical_path_get (StrataProfile *profile);
/* The path to a moment of one thread. */
StrataCriticalPath *strata_critical_path_new (const StrataProfile *profile, guint32 thread, gint64 time);
StrataCriticalPath *strata_critical_path_ref (StrataCriticalPath *self);
void strata_critical_path_unref (StrataCriticalPath *self);

/* The index of the step of @thread that began before @time and lasted up to it, or STRATA_NONE. */
guint32 strata_critical_path_find_step (const StrataCriticalPath *self, guint32 thread, gint64 time);
/* The first moment after @time at which the path comes to @thread or leaves it, or G_MAXINT64. */
gint64 strata_critical_path_find_edge (const StrataCriticalPath *self, guint32 thread, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataCriticalPath, strata_critical_path_unref)
