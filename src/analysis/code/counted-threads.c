#include "analysis/code/counted-threads.h"

#include "analysis/filter/filter.h"

static StrataTotals *
sum_by_thread (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_THREAD,
                              .n_keys = MAX (strata_query_get_profile (query)->threads->len, 1) };

  return strata_totals_compute (query, &grouping, cancellable, error);
}

StrataTotals *
strata_counted_threads_compute (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  StrataProfile *profile = strata_query_get_profile (query);
  StrataFilter *filter = strata_query_get_filter (query);

  if (filter == NULL || strata_filter_get_fields (filter) == STRATA_FIELD_BIT (STRATA_FIELD_THREAD))
    return sum_by_thread (query, cancellable, error);

  g_autoptr (StrataQuery) whole =
      strata_query_new (profile, NULL, strata_query_get_range (query), strata_query_get_settings (query), NULL, error);
  StrataTotals *totals = sum_by_thread (whole, cancellable, error);

  for (guint metric = 0; totals != NULL && metric < profile->metrics->len; metric++)
    for (guint32 thread = 0; totals->sums[metric] != NULL && thread < profile->threads->len; thread++)
      if (totals->sums[metric][thread] != 0
          && !strata_filter_may_keep_threads (filter, strata_profile_get_metric (profile, metric)->kind,
                                              strata_profile_get_thread (profile, thread)->process,
                                              (StrataRange){ thread, thread + 1 }))
        totals->sums[metric][thread] = 0;
  return totals;
}

gboolean
strata_profile_has_ranks (const StrataProfile *profile)
{
  for (guint i = 0; profile->threads->len > 1 && i < profile->events->len; i++)
    {
      const StrataEvents *events = g_ptr_array_index (profile->events, i);

      if (events->kind != STRATA_KIND_VALUE || events->chunks->len == 0)
        continue;

      const StrataChunk *first = events->chunks->pdata[0], *last = events->chunks->pdata[events->chunks->len - 1];
      if (first->columns[STRATA_FIELD_THREAD].min != last->columns[STRATA_FIELD_THREAD].max)
        return TRUE;
    }
  return FALSE;
}
