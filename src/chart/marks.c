#include "chart/marks.h"

struct _StrataMarks
{
  GMutex lock;
  StrataQuery *query;
  StrataRange time;
  char *expression;
  StrataLanes narrowed; /* borrows all but its query from the lanes */
  StrataBinCache *cache;
};

StrataMarks *
strata_marks_new (const StrataLanes *lanes, StrataRange time)
{
  StrataMarks *self = g_new0 (StrataMarks, 1);

  g_mutex_init (&self->lock);
  self->query = lanes->query;
  self->time = time;
  self->narrowed = *lanes;
  self->narrowed.query = NULL;
  return self;
}

static void
forget (StrataMarks *self)
{
  g_clear_pointer (&self->expression, g_free);
  g_clear_pointer (&self->narrowed.query, strata_query_unref);
  g_clear_pointer (&self->cache, strata_bin_cache_free);
}

void
strata_marks_free (StrataMarks *self)
{
  forget (self);
  g_mutex_clear (&self->lock);
  g_free (self);
}

StrataBins *
strata_marks_bin (StrataMarks *self, const char *expression, const StrataBins *all, const StrataScene *scene,
                  GCancellable *cancellable)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (g_strcmp0 (self->expression, expression) != 0)
    {
      forget (self);
      self->expression = g_strdup (expression);
      self->narrowed.query = strata_query_narrow (self->query, expression, NULL);
      self->cache = strata_bin_cache_new (&self->narrowed, self->time);
    }
  if (self->narrowed.query == NULL)
    return NULL;
  return strata_bins_compute (&self->narrowed, self->cache, all->first_lane, all->n_lanes, all->fold, scene->time,
                              scene->plot.width, cancellable);
}
