#include "outcome.h"

char *
test_filter_outcome (StrataProfile *profile, const char *expression)
{
  g_autoptr (StrataQuery) query = test_query_new (profile, expression);
  const StrataFilter *filter = strata_query_get_filter (query);
  GString *outcome = g_string_new (NULL);
  guint16 rows[STRATA_CHUNK_SIZE], remembered[STRATA_CHUNK_SIZE];

  for (guint i = 0; i < profile->events->len; i++)
    {
      const StrataEvents *events = profile->events->pdata[i];

      for (guint j = 0; j < events->chunks->len; j++)
        {
          const StrataChunk *chunk = events->chunks->pdata[j];
          guint n =
              strata_filter_may_match (filter, events, chunk) ? strata_filter_select (filter, events, chunk, rows) : 0;
          guint n_remembered = n > 0 ? strata_filter_select (filter, events, chunk, remembered) : 0;
          gsize start = outcome->len;

          g_assert_cmpmem (rows, n * sizeof *rows, remembered, n_remembered * sizeof *rows);
          memset (g_string_set_size (outcome, start + chunk->n_events)->str + start, '0', chunk->n_events);
          for (guint k = 0; k < n; k++)
            outcome->str[start + rows[k]] = '1';
        }
    }
  return g_string_free (outcome, FALSE);
}
