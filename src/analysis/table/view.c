#include "analysis/table/view.h"

#include "analysis/filter/filter.h"
#include "analysis/query/measured.h"
#include "analysis/table/derived-metrics.h"
#include "analysis/table/empty-tables.h"

#include <glib/gi18n-lib.h>

const StrataTerm strata_sections[] = {
  { "summary", N_ ("Summary") }, { "timeline", N_ ("Timeline") },
  { "threads", N_ ("Threads") }, { "code", N_ ("Code") },
  { "waits", N_ ("Waits") },     { "io", N_ ("I/O") },
  { "memory", N_ ("Memory") },   { "ranks", N_ ("Ranks") },
  { "events", N_ ("Events") },   { "experiment", N_ ("Experiment") },
};

gboolean
strata_view_has_data (const StrataView *self, const StrataProfile *profile)
{
  if (self->has_data != NULL)
    return self->has_data (profile);
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if ((self->kinds & STRATA_KIND_BIT (kind)) && strata_profile_find_events (profile, kind) != NULL)
      return TRUE;
  return FALSE;
}

static void
warn_of_partial_sums (StrataTable *table)
{
  const StrataFilter *filter = strata_query_get_filter (table->query);

  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);
      const StrataMetricGroup *group = strata_query_find_group (table->query, column->metric);

      if (group != NULL)
        strata_query_warn_of_group (table->query, group, table->warnings);
    }
  if (filter != NULL && (strata_filter_get_periods (filter) & STRATA_PERIOD_COLLECTIONS))
    strata_warn_of_unrecorded_collections (table->query, table->warnings);
}

/* Summed values have no time, and may have no thread, so a query can leave them out altogether. */
static void
explain_missing_values (StrataTable *table)
{
  const StrataProfile *profile = strata_query_get_profile (table->query);
  const StrataKinds kinds = STRATA_KIND_BIT (STRATA_KIND_VALUE);

  if (!(table->kinds & kinds) || strata_profile_find_events (profile, STRATA_KIND_VALUE) == NULL
      || strata_query_get_events (table->query, STRATA_KIND_VALUE, 0) != NULL)
    return;
  if (!strata_query_has_range (table->query))
    strata_table_add_reason (
        table, STRATA_SEVERITY_WARNING, "not-recorded",
        _ ("The database has no values for each thread, so it cannot be filtered by rank or thread."));
  else if (strata_profile_find_events (profile, STRATA_KIND_TRACE) == NULL)
    strata_table_add_reason (
        table, STRATA_SEVERITY_WARNING, "not-recorded",
        _ ("The database has no traces, so it cannot be filtered by time. “hpcrun -t” records them."));
  else
    strata_table_add_reason (table, STRATA_SEVERITY_NOTE, "trace-time",
                             _ ("The database’s metrics have no time, so a time range shows the traces instead."));
}

/* Checks what table.h promises about a finished table. */
static void
assert_well_formed (const StrataTable *table)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);

      g_assert_cmpint ((column->values != NULL) + (column->reals != NULL) + (column->dup_text != NULL), ==, 1);
    }
  for (guint row = 0; table->parents != NULL && row < table->n_rows; row++)
    g_assert (table->parents[row] == STRATA_NONE || table->parents[row] < row);
}

StrataTable *
strata_view_compute (const StrataView *self, StrataQuery *query, const char *const *selection,
                     GCancellable *cancellable, GError **error)
{
  static const char *const nothing[] = { NULL };
  StrataViewRequest request = { self, query, selection != NULL ? selection : nothing, cancellable };

  return strata_view_finish_table (self, self->compute (&request, error), error);
}

StrataTable *
strata_view_finish_table (const StrataView *self, StrataTable *computed, GError **error)
{
  g_autoptr (StrataTable) table = computed;

  if (table == NULL || !strata_table_add_derived (table, error))
    return NULL;
  assert_well_formed (table);
  table->view = self;
  if (table->kinds == 0)
    table->kinds = self->kinds;
  explain_missing_values (table);
  if (table->n_rows == 0 && table->why_empty == NULL)
    strata_explain_empty_table (table, _ (self->title), strata_view_has_data (self, strata_table_get_profile (table)));
  warn_of_partial_sums (table);
  return g_steal_pointer (&table);
}
