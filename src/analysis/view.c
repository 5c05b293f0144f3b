#include "analysis/view.h"

#include "analysis/derived.h"
#include "profile/choice.h"

#include <glib/gi18n-lib.h>

const char *const strata_section_titles[] = { N_ ("Run"),       N_ ("I/O"), N_ ("Code"), N_ ("Memory and Locks"),
                                              N_ ("Breakdown"), N_ ("Data") };

static const StrataView *const *const groups[] = { strata_event_views, strata_code_views, strata_rank_views };

static gpointer
list_views (gpointer unused)
{
  GPtrArray *views = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  for (guint section = 0; section < STRATA_N_SECTIONS; section++)
    for (guint group = 0; group < G_N_ELEMENTS (groups); group++)
      for (const StrataView *const *view = groups[group]; *view != NULL; view++)
        if ((*view)->section == section)
          g_ptr_array_add (views, (gpointer) *view);
  return g_ptr_array_free (views, FALSE);
}

const StrataView *const *
strata_views (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, list_views, NULL);
}

const StrataView *
strata_view_find (const char *id, GError **error)
{
  return strata_choice_find (strata_views (), id, _ ("There is no view “%s”. The views are: %s."), error);
}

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

/* An empty table must never read as "nothing happened" when nothing was measured. */
static void
explain_missing_data (const StrataView *self, StrataTable *table)
{
  static const char *const options[STRATA_N_KINDS] = { [STRATA_KIND_CLOCK] = "-p on",
                                                       [STRATA_KIND_IO] = "-i on",
                                                       [STRATA_KIND_HEAP] = "-H on",
                                                       [STRATA_KIND_WAIT] = "-s on" };
  guint kind = g_bit_nth_lsf (self->kinds, -1);

  if (kind < STRATA_N_KINDS && self->kinds == STRATA_KIND_BIT (kind) && options[kind] != NULL)
    strata_warnings_add (
        table->warnings, STRATA_SEVERITY_WARNING, self->kinds, "not-recorded",
        _ ("This recording has no %s data. To collect it, use “gprofng collect app %s” or “strata record%s”."),
        _ (strata_kinds[kind].title), options[kind], kind == STRATA_KIND_HEAP ? " --heap" : "");
  else
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, self->kinds, "not-recorded",
                         _ ("This recording has no data for the view “%s”."), _ (self->title));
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
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, kinds, "not-recorded",
                         _ ("The database has no values for each thread, so it cannot be filtered by rank or thread."));
  else if (strata_profile_find_events (profile, STRATA_KIND_TRACE) == NULL)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, kinds, "not-recorded",
                         _ ("The database has no traces, so it cannot be filtered by time. “hpcrun -t” records them."));
  else
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, kinds, "trace-time",
                         _ ("The database’s metrics have no time, so a time range shows the traces instead."));
}

StrataTable *
strata_view_compute (const StrataView *self, StrataQuery *query, const char *const *selection,
                     GCancellable *cancellable, GError **error)
{
  static const char *const nothing[] = { NULL };
  StrataViewRequest request = { self, query, selection != NULL ? selection : nothing, cancellable };
  g_autoptr (StrataTable) table = self->compute (&request, error);

  if (table == NULL || !strata_table_add_derived (table, error))
    return NULL;
  table->view = self->id;
  if (table->kinds == 0)
    table->kinds = self->kinds;
  if (table->n_rows == 0 && !strata_view_has_data (self, strata_query_get_profile (query)))
    explain_missing_data (self, table);
  explain_missing_values (table);
  return g_steal_pointer (&table);
}
