/* Sums every metric by the garbage collection in which it arose. Durations are cut at the edges of the collections. */
#include "analysis/grouping/grouping.h"
#include "analysis/views/list.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

/* The other keys are FIRST_SPAN plus the index of a span. */
enum
{
  OUTSIDE,
  NOT_RECORDED,
  FIRST_SPAN
};

static void
get_collections (StrataBatch *batch, gint64 *keys, gpointer edges)
{
  guint32 process = batch->chunk->process;
  gboolean is_recorded = strata_profile_get_process (strata_query_get_profile (batch->query), process)->has_java;
  const gint64 *ends = strata_batch_get_piece_ends (batch);

  for (guint i = 0; i < batch->n_events; i++)
    {
      guint32 span = strata_edges_find_collection (edges, process, ends[i]);

      keys[i] = span != STRATA_NONE ? FIRST_SPAN + span : is_recorded ? OUTSIDE : NOT_RECORDED;
    }
}

static const StrataSpan *
get_span (const StrataTable *table, gint64 key)
{
  return key >= FIRST_SPAN ? strata_profile_get_span (strata_table_get_profile (table), key - FIRST_SPAN) : NULL;
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  const StrataProfile *profile = strata_table_get_profile (table);
  const StrataSpan *span = get_span (table, key);

  if (span == NULL)
    return g_strdup (key == OUTSIDE ? _ ("<Not in any collection>") : _ ("<Collections not recorded>"));
  if (profile->processes->len == 1)
    return g_strdup_printf (_ ("Collection %u"), span->number);
  return g_strdup_printf (_ ("Collection %u of %s"), span->number,
                          strata_profile_get_process_label (profile, span->process));
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  const StrataProfile *profile = strata_table_get_profile (table);
  const StrataSpan *span = get_span (table, key);

  if (span != NULL && profile->processes->len == 1)
    return g_strdup_printf ("GCEVENT_MAP == %u", span->number);
  if (span != NULL)
    return g_strdup_printf ("PROCESS_INDEX == %u && GCEVENT_MAP == %u", span->process, span->number);

  g_autoptr (GString) processes = g_string_new (NULL);
  guint n_processes = 0;
  for (guint i = 0; i < profile->processes->len; i++)
    if (strata_profile_get_process (profile, i)->has_java == (key == OUTSIDE))
      g_string_append_printf (processes, "%s%u", n_processes++ > 0 ? ", " : "", i);
  if (n_processes == profile->processes->len)
    return g_strdup ("GCEVENT_MAP == 0");
  return g_strdup_printf ("(PROCESS_INDEX IN %s) && GCEVENT_MAP == 0", processes->str);
}

static void
add_times (StrataTable *table)
{
  StrataColumn *start =
      strata_table_add_column (table, "start", _ ("Start"), STRATA_UNIT_TIME, STRATA_COLUMN_ATTRIBUTE);
  StrataColumn *duration =
      strata_table_add_column (table, "duration", _ ("Duration"), STRATA_UNIT_NS, STRATA_COLUMN_ATTRIBUTE);

  for (guint row = 0; row < table->n_rows; row++)
    {
      const StrataSpan *span = get_span (table, table->keys[row]);

      start->values[row] = span != NULL ? span->start : STRATA_NOT_RECORDED;
      duration->values[row] = span != NULL ? span->end - span->start : STRATA_NOT_RECORDED;
    }
}

/* A collection is shorter than most clock ticks, so it has a row even if no event fell in it. */
static StrataTable *
compute_collections (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind rows = { STRATA_SUBJECT_OTHER, dup_name, dup_filter };
  StrataProfile *profile = strata_query_get_profile (request->query);
  StrataRange range = strata_query_get_range (request->query);
  StrataGrouping grouping = { STRATA_TIMED_KINDS,
                              STRATA_FIELD_TIME,
                              get_collections,
                              (gpointer) strata_edges_get (profile),
                              FIRST_SPAN + profile->spans->len,
                              .periods = STRATA_PERIOD_COLLECTIONS };
  g_autoptr (StrataTotals) totals = strata_totals_compute (request->query, &grouping, request->cancellable, error);

  if (totals == NULL)
    return NULL;
  for (guint i = 0; i < profile->spans->len && strata_query_get_filter (request->query) == NULL; i++)
    {
      const StrataSpan *span = strata_profile_get_span (profile, i);

      if (span->kind == STRATA_SPAN_GC && span->end >= range.start && span->start < range.end)
        strata_totals_add_process (totals, FIRST_SPAN + i, span->process);
    }

  StrataTable *table = strata_totals_to_table (totals, &rows, STRATA_TOTALS_MEASURED);
  add_times (table);
  table->sort = NULL;
  strata_warn_of_unrecorded_collections (request->query, table->warnings);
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

const StrataView strata_gcevents_view = { "gcevents",         N_ ("GC Events"),    STRATA_SECTION_THREADS,
                                          STRATA_TIMED_KINDS, compute_collections, has_collections };
