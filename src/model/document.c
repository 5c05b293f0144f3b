#include "model/document.h"

#include "readers/load.h"

GPtrArray *
strata_document_load (const StrataViewSpec *spec, StrataProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_profile_unref);
  guint n_baselines = g_strv_length (spec->baselines);
  StrataLoadOptions options = { .archive_only = spec->archive_only,
                                .progress = progress,
                                .splits_repeats = n_baselines > 0 };

  for (guint i = 0; i <= n_baselines; i++)
    {
      const char *baseline[] = { spec->baselines[i], NULL };
      StrataProfile *profile = strata_profile_load (i < n_baselines ? baseline : (const char *const *) spec->paths,
                                                    &options, cancellable, error);

      if (profile == NULL)
        return NULL;
      g_ptr_array_add (profiles, profile);
    }
  return g_steal_pointer (&profiles);
}

GPtrArray *
strata_document_query (GPtrArray *profiles, const StrataFilters *filters, StrataSettings *settings,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) queries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);
  g_autofree char *expression = strata_filters_dup_expression (filters);

  for (guint i = 0; i < profiles->len; i++)
    {
      StrataQuery *query =
          strata_query_new (profiles->pdata[i], expression, STRATA_ALL_TIME, settings, cancellable, error);

      if (query == NULL)
        return NULL;
      g_ptr_array_add (queries, query);
    }
  return g_steal_pointer (&queries);
}
