/* Every metric by the sample, the second or the garbage collection in which its event ended. */
#include "analysis/details.h"
#include "analysis/views/grouping.h"
#include "analysis/views/list.h"
#include "profile/sort.h"

#include <glib/gi18n-lib.h>

#define SECOND G_GINT64_CONSTANT (1000000000)

static StrataTable *
group_in_order (const StrataViewRequest *request, StrataKeyFunc key_func, gpointer data, guint n_keys,
                const StrataRowKind *row_kind, GError **error)
{
  StrataGrouping grouping = { STRATA_TIMED_KINDS, STRATA_FIELD_TIME, key_func, data, n_keys };
  StrataTable *table = strata_group_events (request, &grouping, row_kind, STRATA_TOTALS_MEASURED, error);

  if (table != NULL)
    table->sort = NULL;
  return table;
}

/* The key after the last sample is for events that are in none. */
static void
get_samples (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const StrataProfile *profile = strata_query_get_profile (batch->query);
  const gint64 *times = strata_batch_get_field (batch, STRATA_FIELD_TIME);
  const StrataSample *sample = NULL;
  guint32 index = STRATA_NONE;

  for (guint i = 0; i < batch->n_events; i++)
    {
      if (sample == NULL || times[i] <= sample->start || times[i] > sample->end)
        {
          index = strata_profile_find_sample (profile, batch->chunk->process, times[i]);
          sample = index != STRATA_NONE ? strata_profile_get_sample (profile, index) : NULL;
        }
      keys[i] = MIN (index, profile->samples->len);
    }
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
  static const StrataRowKind rows = { "sample-events", dup_sample_name, dup_sample_filter, dup_sample_identity };

  return group_in_order (request, get_samples, NULL, strata_query_get_profile (request->query)->samples->len + 1, &rows,
                         error);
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

const StrataView strata_samples_view = { "samples",          N_ ("Samples"),  STRATA_SECTION_BREAKDOWN,
                                         STRATA_TIMED_KINDS, compute_samples, has_samples };

static void
get_seconds (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const gint64 *times = strata_batch_get_field (batch, STRATA_FIELD_TIME);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = MAX (times[i], 0) / SECOND;
}

static char *
dup_second_name (const StrataTable *table, gint64 second)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT "–%" G_GINT64_FORMAT " s", second, second + 1);
}

static char *
dup_second_filter (const StrataTable *table, gint64 second)
{
  return g_strdup_printf ("TSTAMP >= %" G_GINT64_FORMAT "s && TSTAMP < %" G_GINT64_FORMAT "s", second, second + 1);
}

static StrataTable *
compute_seconds (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind rows = { "second", dup_second_name, dup_second_filter };

  return group_in_order (request, get_seconds, NULL, 0, &rows, error);
}

const StrataView strata_seconds_view = { "seconds",          N_ ("Seconds"),  STRATA_SECTION_BREAKDOWN,
                                         STRATA_TIMED_KINDS, compute_seconds, has_times };

/* For each process, StrataSortEntry: the start of each of its collections, and the index of that span. */
static GPtrArray *
list_collections (const StrataProfile *profile)
{
  GPtrArray *by_process = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < profile->processes->len; i++)
    g_ptr_array_add (by_process, g_array_new (FALSE, FALSE, sizeof (StrataSortEntry)));
  for (guint i = 0; i < profile->spans->len; i++)
    {
      const StrataSpan *span = strata_profile_get_span (profile, i);
      StrataSortEntry entry = { span->start, i };

      if (span->kind == STRATA_SPAN_GC)
        g_array_append_val (g_ptr_array_index (by_process, span->process), entry);
    }
  for (guint i = 0; i < by_process->len; i++)
    {
      GArray *entries = g_ptr_array_index (by_process, i);

      strata_sort_entries ((StrataSortEntry *) entries->data, entries->len);
    }
  return by_process;
}

/* Key 0 is for events outside any collection; the others are a span's index plus one. */
static void
get_collections (StrataBatch *batch, gint64 *keys, gpointer by_process)
{
  const StrataProfile *profile = strata_query_get_profile (batch->query);
  const GArray *entries = g_ptr_array_index ((GPtrArray *) by_process, batch->chunk->process);
  const gint64 *times = strata_batch_get_field (batch, STRATA_FIELD_TIME);

  for (guint i = 0; i < batch->n_events; i++)
    {
      gsize n_begun =
          strata_count_at_most ((const gint64 *) entries->data, entries->len, sizeof (StrataSortEntry), times[i]);
      guint span = n_begun > 0 ? g_array_index (entries, StrataSortEntry, n_begun - 1).item : 0;

      keys[i] = n_begun > 0 && times[i] <= strata_profile_get_span (profile, span)->end ? span + 1 : 0;
    }
}

static char *
dup_collection_name (const StrataTable *table, gint64 key)
{
  const StrataProfile *profile = strata_table_get_profile (table);

  if (key == 0)
    return g_strdup (_ ("<Not in any collection>"));

  const StrataSpan *span = strata_profile_get_span (profile, key - 1);
  if (profile->processes->len == 1)
    return g_strdup_printf (_ ("Collection %u"), span->number);
  return g_strdup_printf (_ ("Collection %u of %s"), span->number,
                          strata_profile_get_process (profile, span->process)->label);
}

static char *
dup_collection_filter (const StrataTable *table, gint64 key)
{
  if (key == 0)
    return g_strdup ("GCEVENT_MAP == 0");

  const StrataSpan *span = strata_profile_get_span (strata_table_get_profile (table), key - 1);
  return g_strdup_printf ("PROCESS_INDEX == %u && GCEVENT_MAP == %u", span->process, span->number);
}

static void
add_collection_times (StrataTable *table)
{
  StrataColumn *start =
      strata_table_add_column (table, "start", _ ("Start"), STRATA_UNIT_TIME, STRATA_COLUMN_ATTRIBUTE);
  StrataColumn *duration =
      strata_table_add_column (table, "duration", _ ("Duration"), STRATA_UNIT_NS, STRATA_COLUMN_ATTRIBUTE);

  for (guint row = 0; row < table->n_rows; row++)
    {
      const StrataSpan *span = table->keys[row] > 0
                                   ? strata_profile_get_span (strata_table_get_profile (table), table->keys[row] - 1)
                                   : NULL;

      start->values[row] = span != NULL ? span->start : STRATA_NOT_RECORDED;
      duration->values[row] = span != NULL ? span->end - span->start : STRATA_NOT_RECORDED;
    }
}

/* A collection is shorter than most clock ticks, so it has a row even if no event fell in it. */
static StrataTable *
compute_collections (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind rows = { "collection", dup_collection_name, dup_collection_filter };
  StrataProfile *profile = strata_query_get_profile (request->query);
  StrataRange range = strata_query_get_range (request->query);
  g_autoptr (GPtrArray) by_process = list_collections (profile);
  StrataGrouping grouping = { STRATA_TIMED_KINDS, STRATA_FIELD_TIME, get_collections, by_process,
                              profile->spans->len + 1 };
  g_autoptr (StrataTotals) totals = strata_totals_compute (request->query, &grouping, request->cancellable, error);

  if (totals == NULL)
    return NULL;
  for (guint i = 0; i < profile->spans->len && strata_query_get_filter (request->query) == NULL; i++)
    {
      const StrataSpan *span = strata_profile_get_span (profile, i);

      totals->used[i + 1] |= span->kind == STRATA_SPAN_GC && span->end >= range.start && span->start < range.end;
    }

  StrataTable *table = strata_totals_to_table (totals, &rows, STRATA_TOTALS_MEASURED);
  add_collection_times (table);
  table->sort = NULL;
  return table;
}

static gboolean
has_collections (const StrataProfile *profile)
{
  for (guint i = 0; i < profile->spans->len; i++)
    if (strata_profile_get_span (profile, i)->kind == STRATA_SPAN_GC)
      return TRUE;
  return FALSE;
}

const StrataView strata_gcevents_view = { "gcevents",         N_ ("GC Events"),    STRATA_SECTION_BREAKDOWN,
                                          STRATA_TIMED_KINDS, compute_collections, has_collections };
