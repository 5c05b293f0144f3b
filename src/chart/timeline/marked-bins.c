#include "chart/timeline/marked-bins.h"

struct _StrataMarkedBins
{
  GMutex lock;
  StrataQuery *query;
  StrataRange time;
  char *expression;
  StrataLanes narrowed; /* borrows all but its query from the lanes */
  StrataBinCache *cache;
};

StrataMarkedBins *
strata_marked_bins_new (const StrataLanes *lanes, StrataRange time)
{
  StrataMarkedBins *self = g_new0 (StrataMarkedBins, 1);

  g_mutex_init (&self->lock);
  self->query = lanes->query;
  self->time = time;
  self->narrowed = *lanes;
  self->narrowed.query = NULL;
  return self;
}

static void
clear_filter (StrataMarkedBins *self)
{
  g_clear_pointer (&self->expression, g_free);
  g_clear_pointer (&self->narrowed.query, strata_query_unref);
  g_clear_pointer (&self->cache, strata_bin_cache_free);
}

void
strata_marked_bins_free (StrataMarkedBins *self)
{
  clear_filter (self);
  g_mutex_clear (&self->lock);
  g_free (self);
}

StrataBins *
strata_marked_bins_compute (StrataMarkedBins *self, const char *expression, const StrataBins *all,
                            const StrataScene *scene, GCancellable *cancellable)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (g_strcmp0 (self->expression, expression) != 0)
    {
      clear_filter (self);
      self->narrowed.query = strata_query_narrow (self->query, expression, cancellable, NULL);
      /* An expression that failed is remembered, unless it failed for being cancelled. */
      self->expression =
          self->narrowed.query != NULL || !g_cancellable_is_cancelled (cancellable) ? g_strdup (expression) : NULL;
      self->cache = strata_bin_cache_new (&self->narrowed, self->time);
    }
  if (self->narrowed.query == NULL)
    return NULL;
  return strata_bins_compute (&self->narrowed, all->lanes_per_row == 1 ? self->cache : NULL, all->first_lane,
                              all->n_lanes, all->lanes_per_row, scene->time, scene->plot.width, cancellable);
}
