#include "analysis/code/counted-threads.h"

#include "analysis/filter/filter.h"

gboolean
strata_profile_has_job (const StrataProfile *profile)
{
  for (guint i = 0; i < profile->runs->len; i++)
    if (strata_profile_get_run (profile, i)->n_ranks > 0)
      return TRUE;
  return FALSE;
}

gboolean
strata_profile_is_launcher_thread (const StrataProfile *profile, guint32 thread)
{
  const StrataProcess *process = strata_profile_get_process_of_thread (profile, thread);

  return !process->is_in_rank && strata_profile_get_run (profile, process->run)->n_ranks > 0;
}

static gpointer
list_leading_threads (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  guint32 *leaders = g_new0 (guint32, profile->threads->len + 1);
  g_autofree guint32 *by_rank = g_new (guint32, profile->threads->len + 1);
  g_auto (StrataInterner) ranks = { 0 };

  for (guint32 thread = 0; thread < profile->threads->len; thread++)
    {
      const StrataProcess *process = strata_profile_get_process_of_thread (profile, thread);
      guint32 n_known = ranks.len;

      leaders[thread] = thread;
      if (strata_profile_get_run (profile, process->run)->n_ranks == 0)
        continue;

      guint32 rank = strata_interner_add (&ranks, process->run, process->is_in_rank ? process->rank : STRATA_NONE);
      if (rank == n_known)
        by_rank[rank] = thread;
      leaders[thread] = by_rank[rank];
    }
  return leaders;
}

const guint32 *
strata_profile_get_leading_threads (StrataProfile *profile)
{
  return strata_profile_get_derived (profile, "leading-threads", list_leading_threads, NULL, g_free, NULL, NULL);
}

static StrataTotals *
sum_by_thread (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_THREAD,
                              .n_keys = MAX (strata_query_get_profile (query)->threads->len, 1) };

  return strata_totals_compute (query, &grouping, cancellable, error);
}

static void
hand_to_leaders (StrataProfile *profile, gint64 *sums)
{
  const guint32 *leaders = strata_profile_get_leading_threads (profile);

  for (guint32 thread = 0; thread < profile->threads->len; thread++)
    {
      gint64 own = sums[thread];

      sums[thread] = 0;
      if (!strata_profile_is_launcher_thread (profile, thread))
        sums[leaders[thread]] += own;
    }
}

StrataTotals *
strata_counted_threads_compute (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  StrataProfile *profile = strata_query_get_profile (query);
  StrataFilter *filter = strata_query_get_filter (query);
  gboolean is_finer = filter != NULL && strata_filter_get_fields (filter) != STRATA_FIELD_BIT (STRATA_FIELD_THREAD);
  g_autoptr (StrataQuery) whole = is_finer ? strata_query_new (profile, NULL, strata_query_get_range (query),
                                                               strata_query_get_settings (query), NULL, error)
                                           : strata_query_ref (query);
  StrataTotals *totals = sum_by_thread (whole, cancellable, error);

  for (guint metric = 0; totals != NULL && metric < profile->metrics->len; metric++)
    {
      gint64 *sums = totals->sums[metric];

      for (guint32 thread = 0; is_finer && sums != NULL && thread < profile->threads->len; thread++)
        if (sums[thread] != 0
            && !strata_filter_may_keep_threads (filter, strata_profile_get_metric (profile, metric)->kind,
                                                strata_profile_get_thread (profile, thread)->process,
                                                (StrataRange){ thread, thread + 1 }))
          sums[thread] = 0;
      if (sums != NULL)
        hand_to_leaders (profile, sums);
    }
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
  return strata_profile_has_job (profile);
}
