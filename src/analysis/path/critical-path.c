#include "analysis/path/critical-path.h"

#include "base/sort.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const StrataProfile *profile;
  GArray *steps;     /* the latest first */
  guint32 *n_unseen; /* by thread: the number of the profile's waits before those that the walk has passed, plus one */
} Walk;

gboolean
strata_profile_check_wakers (const StrataProfile *profile, GError **error)
{
  if (strata_profile_has_wakers (profile))
    return TRUE;

  const char *advice = strata_profile_get_wake_advice (profile);
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, "%s %s",
               _ ("This recording has no wake-ups, so wakers and the critical path are not known."),
               advice != NULL
                   ? advice
                   : _ ("To get them, start the program with “strata record”, without “--pid” or “--no-preload”."));
  return FALSE;
}

/* A wake leads strictly back in time, and a start to an older thread, so the walk ends whatever the data. */
static guint32
find_last_wake (Walk *self, guint32 thread, gint64 time)
{
  guint32 *n_unseen = &self->n_unseen[thread];

  if (*n_unseen == 0)
    *n_unseen = strata_waits_count_begun (self->profile->waits, thread, G_MAXINT64) + 1;
  for (; *n_unseen > 1 && strata_profile_get_wait (self->profile, *n_unseen - 2)->thread == thread; --*n_unseen)
    {
      const StrataWait *wait = strata_profile_get_wait (self->profile, *n_unseen - 2);

      if (wait->waker != STRATA_NONE && (wait->woken < time || wait->reason >= STRATA_AWAITS_START))
        return --*n_unseen - 1;
    }
  return STRATA_NONE;
}

static void
add_step (Walk *self, StrataPathStep step)
{
  if (step.time.end > step.time.start)
    g_array_append_val (self->steps, step);
}

static void
walk_back (Walk *self, guint32 thread, gint64 time)
{
  for (guint32 index; (index = find_last_wake (self, thread, time)) != STRATA_NONE;)
    {
      const StrataWait *wait = strata_profile_get_wait (self->profile, index);

      add_step (self, (StrataPathStep){ { wait->woken, time }, thread, index });
      thread = wait->waker;
      time = MIN (time, wait->woken);
    }
  add_step (self, (StrataPathStep){
                      { strata_profile_get_thread (self->profile, thread)->start, time }, thread, STRATA_NONE });
}

static Walk
begin_walk (const StrataProfile *profile)
{
  return (Walk){ profile, g_array_new (FALSE, FALSE, sizeof (StrataPathStep)),
                 g_new0 (guint32, profile->threads->len + 1) };
}

static StrataCriticalPath *
end_walk (Walk *walk)
{
  StrataCriticalPath *self = g_atomic_rc_box_new0 (StrataCriticalPath);
  guint n_steps = walk->steps->len, n_threads = walk->profile->threads->len;
  StrataPathStep *steps = (StrataPathStep *) g_array_free (walk->steps, FALSE);

  *self = (StrataCriticalPath){ n_steps, steps, g_new0 (guint32, n_threads + 2), g_new (StrataRange, n_steps + 1),
                                g_new (guint32, n_steps + 1) };
  for (guint i = 0; i < n_steps / 2; i++)
    {
      StrataPathStep later = steps[i];

      steps[i] = steps[n_steps - 1 - i];
      steps[n_steps - 1 - i] = later;
    }

  guint32 *next = self->thread_starts + 1;
  for (guint i = 0; i < n_steps; i++)
    next[steps[i].thread + 1]++;
  for (guint thread = 0; thread < n_threads; thread++)
    next[thread + 1] += next[thread];
  for (guint i = 0; i < n_steps; i++)
    {
      self->times_by_thread[next[steps[i].thread]] = steps[i].time;
      self->steps_by_thread[next[steps[i].thread]++] = i;
    }
  g_free (walk->n_unseen);
  return self;
}

StrataCriticalPath *
strata_critical_path_new (const StrataProfile *profile, guint32 thread, gint64 time)
{
  Walk walk = begin_walk (profile);

  walk_back (&walk, thread, MIN (time, strata_profile_get_thread (profile, thread)->end));
  return end_walk (&walk);
}

/* After one thread has called exit(), another may take longer to end. */
static guint32
find_last_to_end (const StrataProfile *profile, guint32 last)
{
  for (guint32 i = 0; i < profile->threads->len; i++)
    if (strata_profile_get_thread (profile, i)->process == strata_profile_get_thread (profile, last)->process
        && strata_profile_get_thread (profile, i)->end > strata_profile_get_thread (profile, last)->end)
      last = i;
  return last;
}

static gpointer
walk_all_runs (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  Walk walk = begin_walk (profile);

  for (guint i = profile->runs->len; i-- > 0;)
    {
      guint32 thread = strata_profile_get_run (profile, i)->last_thread, other = find_last_to_end (profile, thread);
      gint64 end = strata_profile_get_thread (profile, thread)->end;

      add_step (&walk,
                (StrataPathStep){ { end, strata_profile_get_thread (profile, other)->end }, other, STRATA_NONE });
      walk_back (&walk, thread, end);
    }
  return end_walk (&walk);
}

StrataCriticalPath *
strata_critical_path_get (StrataProfile *profile)
{
  g_assert (strata_profile_has_wakers (profile));
  return strata_profile_get_derived (profile, "critical-path", walk_all_runs, NULL,
                                     (GDestroyNotify) strata_critical_path_unref, NULL, NULL);
}

StrataCriticalPath *
strata_critical_path_ref (StrataCriticalPath *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
critical_path_clear (gpointer data)
{
  StrataCriticalPath *self = data;

  g_free (self->steps);
  g_free (self->thread_starts);
  g_free (self->times_by_thread);
  g_free (self->steps_by_thread);
}

void
strata_critical_path_unref (StrataCriticalPath *self)
{
  g_atomic_rc_box_release_full (self, critical_path_clear);
}

/* The place in times_by_thread of the thread's first step that ends after @time, or STRATA_NONE. */
static guint32
find_unfinished (const StrataCriticalPath *self, guint32 thread, gint64 time)
{
  guint32 first = self->thread_starts[thread], n = self->thread_starts[thread + 1] - first;
  gsize n_ended = strata_count_at_most (&self->times_by_thread[first].end, n, sizeof (StrataRange), time);

  return n_ended < n ? first + n_ended : STRATA_NONE;
}

guint32
strata_critical_path_find_step (const StrataCriticalPath *self, guint32 thread, gint64 time)
{
  guint32 place = find_unfinished (self, thread, time - 1);

  return place != STRATA_NONE && self->times_by_thread[place].start < time ? self->steps_by_thread[place] : STRATA_NONE;
}

gint64
strata_critical_path_find_edge (const StrataCriticalPath *self, guint32 thread, gint64 time)
{
  guint32 place = find_unfinished (self, thread, time);

  if (place == STRATA_NONE)
    return G_MAXINT64;
  return self->times_by_thread[place].start > time ? self->times_by_thread[place].start
                                                   : self->times_by_thread[place].end;
}
