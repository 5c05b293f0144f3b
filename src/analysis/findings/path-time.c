#include "analysis/findings/path-time.h"

#include "analysis/findings/table-cells.h"

/* A main thread that only sleeps until it is time to stop says nothing about the work of the others. Nor does a
 * client that paces its requests to an event loop. */
static gboolean
is_set_by_timer (StrataRuleContext *self, const StrataPathSums *sums)
{
  gint64 elapsed = strata_step_sums_get_time (&sums->total);

  if (sums->on_timers < elapsed / 2)
    return FALSE;
  for (guint i = 0; i < self->profile->threads->len; i++)
    if (strata_profile_get_thread (self->profile, i)->has_event_loop)
      return TRUE;

  g_autoptr (StrataTable) all = strata_sum_all_events (self->query, self->cancellable, &self->error);
  return all == NULL
         || strata_table_get_number (all, "totalcpu", STRATA_TOTAL_ROW)
                    + strata_table_get_number (all, "sleepdisk", STRATA_TOTAL_ROW)
                    + strata_table_get_number (all, "lockmutex", STRATA_TOTAL_ROW) - sums->total.cpu
                > elapsed / 4;
}

void
strata_rule_context_load_path (StrataRuleContext *self)
{
  /* Ranks wait for each other by messages, which the path does not follow. */
  if (!strata_profile_has_wakers (self->profile) || self->profile->runs->len > 1
      || strata_profile_get_run (self->profile, 0)->n_ranks > 1)
    return;

  g_autoptr (StrataPathSums) sums = strata_path_sums_compute (self->query, self->cancellable, &self->error);
  if (sums != NULL && 2 * sums->total.unexplained < strata_step_sums_get_time (&sums->total)
      && !is_set_by_timer (self, sums))
    self->path = g_steal_pointer (&sums);
}

gint64
strata_rule_context_sum_on_path (StrataRuleContext *self, const char *filter, const char *metric)
{
  if (self->path == NULL || self->error != NULL)
    return STRATA_NOT_RECORDED;

  const StrataMetric *summed = strata_profile_find_metric (self->profile, metric);
  StrataGrouping grouping = { STRATA_KIND_BIT (summed->kind), STRATA_FIELD_THREAD,
                              .n_keys = self->profile->threads->len };
  g_autoptr (StrataQuery) query = strata_query_narrow (self->path->query, filter, self->cancellable, &self->error);
  g_autoptr (StrataTotals) totals =
      query != NULL ? strata_totals_compute (query, &grouping, self->cancellable, &self->error) : NULL;
  return totals != NULL ? strata_totals_get_total (totals, strata_profile_get_metric_index (self->profile, summed))
                        : STRATA_NOT_RECORDED;
}

gint64
strata_rule_context_sum_followed_waits (const StrataRuleContext *self, StrataWaitTest test, gconstpointer data)
{
  gint64 sum = 0, counted_from = self->range.end;

  if (self->path == NULL)
    return STRATA_NOT_RECORDED;
  for (guint i = self->path->path->n_steps; i-- > 0;)
    {
      guint32 index = self->path->path->steps[i].wait;
      const StrataWait *wait = index != STRATA_NONE ? strata_profile_get_wait (self->profile, index) : NULL;

      if (wait == NULL || !test (self->profile, wait, data))
        continue;
      sum += MAX (MIN (wait->end, counted_from) - MAX (wait->start, self->range.start), 0);
      counted_from = MIN (counted_from, wait->start);
    }
  return sum;
}

gint64
strata_rule_context_bound_turns (const StrataRuleContext *self, gint64 time)
{
  double elapsed = (double) strata_rule_context_get_elapsed (self);

  return (gint64) (elapsed * (double) time / MAX ((double) time + elapsed, 1));
}
