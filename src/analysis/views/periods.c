/* Sums every metric by the sample or the second in which it arose. Durations are cut at the edges of those periods.
 * Counts and amounts belong to the moment at which an event ended. */
#include "analysis/grouping/grouping.h"
#include "analysis/query/record-filters.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

static StrataTable *
group_in_order (const StrataViewRequest *request, StrataPeriods periods, StrataKeyFunc key_func, guint n_keys,
                const StrataRowKind *row_kind, GError **error)
{
  StrataGrouping grouping = { STRATA_TIMED_KINDS, STRATA_FIELD_TIME, key_func, NULL, n_keys, .periods = periods };
  StrataTable *table = strata_group_events (request, &grouping, row_kind, STRATA_TOTALS_MEASURED, error);

  if (table != NULL)
    table->sort = NULL;
  return table;
}

/* The key after the last sample is for events that are in none. */
static void
get_samples (StrataBatch *batch, gint64 *keys, gpointer data)
{
  guint32 n_samples = strata_query_get_profile (batch->query)->samples->len;

  strata_batch_find_samples (batch, keys);
  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = MIN (keys[i], n_samples);
}

static char *
dup_sample_name (const StrataTable *table, gint64 key)
{
  const StrataProfile *profile = strata_table_get_profile (table);

  return key < profile->samples->len ? strata_sample_describe (profile, key) : g_strdup (_ ("<Not in any sample>"));
}

static char *
dup_sample_filter (const StrataTable *table, gint64 key)
{
  const StrataProfile *profile = strata_table_get_profile (table);

  return key < profile->samples->len ? strata_sample_dup_filter (profile, key) : g_strdup ("SAMPLE_MAP == -1");
}

static char *
dup_sample_identity (const StrataTable *table, gint64 key)
{
  const StrataProfile *profile = strata_table_get_profile (table);

  return g_strdup_printf ("%u", key < profile->samples->len ? strata_profile_get_sample (profile, key)->number : 0);
}

static StrataTable *
compute_samples (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind rows = { STRATA_SUBJECT_OTHER, dup_sample_name, dup_sample_filter, dup_sample_identity };

  return group_in_order (request, STRATA_PERIOD_SAMPLES, get_samples,
                         strata_query_get_profile (request->query)->samples->len + 1, &rows, error);
}

static gboolean
has_times (const StrataProfile *profile)
{
  return strata_profile_has_field (profile, STRATA_TIMED_KINDS, STRATA_FIELD_TIME);
}

static gboolean
has_samples (const StrataProfile *profile)
{
  return profile->samples->len > 0 && has_times (profile);
}

const StrataView strata_samples_view = { "samples",          N_ ("Samples"),  STRATA_SECTION_THREADS,
                                         STRATA_TIMED_KINDS, compute_samples, has_samples };

static void
get_seconds (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const gint64 *ends = strata_batch_get_piece_ends (batch), *lengths = strata_batch_get_pieces (batch).lengths;

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = strata_second_of (ends[i], lengths != NULL ? lengths[i] : 0);
}

static char *
dup_second_name (const StrataTable *table, gint64 second)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT "–%" G_GINT64_FORMAT " s", second, second + 1);
}

static char *
dup_second_filter (const StrataTable *table, gint64 second)
{
  return g_strdup_printf ("Seconds == %" G_GINT64_FORMAT, second);
}

static StrataTable *
compute_seconds (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind rows = { STRATA_SUBJECT_OTHER, dup_second_name, dup_second_filter, .is_axis = TRUE };

  return group_in_order (request, STRATA_PERIOD_SECONDS, get_seconds, 0, &rows, error);
}

const StrataView strata_seconds_view = { "seconds",          N_ ("Seconds"),  STRATA_SECTION_THREADS,
                                         STRATA_TIMED_KINDS, compute_seconds, has_times };
