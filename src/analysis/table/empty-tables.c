#include "analysis/table/empty-tables.h"

#include "analysis/query/measured.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

static const StrataProcess *
find_first_in_scope (StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  const guint8 *in_scope = strata_query_get_measured (query)->in_scope;
  const guint8 *first = memchr (in_scope, TRUE, profile->processes->len);

  g_assert (first != NULL);
  return strata_profile_get_process (profile, first - in_scope);
}

/* Takes @cause. @advice is not translated yet, and may be NULL. */
static void
add_reason (StrataTable *table, StrataSeverity severity, const char *code, char *cause, const char *advice)
{
  g_autofree char *message = g_strjoin (" ", cause, advice != NULL ? _ (advice) : NULL, NULL);

  strata_table_add_reason (table, severity, code, message);
  g_free (cause);
}

static void
explain_unrecorded (StrataTable *table, const char *view_title)
{
  StrataKind kind = g_bit_nth_lsf (table->kinds, -1);
  const char *advice = find_first_in_scope (table->query)->collector->advice[kind];
  const char *title = _ (strata_kinds[kind].title);
  char *cause;

  /* Then the events lack what the view needs, and advice on recording them would mislead. */
  gboolean has_events = strata_query_records_kind (table->query, kind);

  if (table->kinds != STRATA_KIND_BIT (kind) || has_events)
    cause = g_strdup_printf (_ ("This recording has no data for the view “%s”."), view_title);
  else if (strata_profile_find_events (strata_query_get_profile (table->query), kind) != NULL)
    cause = g_strdup_printf (_ ("The processes that the filter keeps have no %s data."), title);
  else
    cause = g_strdup_printf (_ ("This recording has no %s data."), title);
  add_reason (table, STRATA_SEVERITY_WARNING, "not-recorded", cause,
              has_events       ? NULL
              : advice != NULL ? advice
                               : strata_kinds[kind].advice);
}

static void
explain_no_events (StrataTable *table, StrataKind kind)
{
  const StrataProcess *process = find_first_in_scope (table->query);
  g_autofree char *tick = strata_format_value (STRATA_UNIT_NS, process->tick);

  if (kind == STRATA_KIND_CLOCK && process->tick > 0)
    add_reason (table, STRATA_SEVERITY_NOTE, "no-events",
                g_strdup_printf (_ ("No clock tick was recorded: one comes only after %s of CPU time, or more."), tick),
                process->collector->tick_advice);
  else
    add_reason (
        table, STRATA_SEVERITY_NOTE, "no-events",
        g_strdup_printf (_ ("%s: no events recorded, although collection was on."), _ (strata_kinds[kind].title)),
        NULL);
}

static gboolean
can_drop_events (const StrataQuery *query)
{
  return strata_query_get_filter (query) != NULL || strata_query_has_range (query)
         || strata_settings_get (strata_query_get_settings (query), STRATA_SETTING_HIDE_IDLE);
}

void
strata_explain_empty_table (StrataTable *table, const char *view_title, gboolean view_has_data)
{
  const StrataProfile *profile = strata_query_get_profile (table->query);
  StrataKinds recorded = 0, eventless = 0;

  g_assert (table->n_rows == 0);
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if ((table->kinds & STRATA_KIND_BIT (kind)) && strata_query_records_kind (table->query, kind))
      {
        recorded |= STRATA_KIND_BIT (kind);
        eventless |= strata_events_count (strata_profile_find_events (profile, kind)) == 0 ? STRATA_KIND_BIT (kind) : 0;
      }

  if (recorded == 0 || (recorded != eventless && !can_drop_events (table->query) && !view_has_data))
    explain_unrecorded (table, view_title);
  else if (recorded == eventless)
    for (int kind = -1; (kind = g_bit_nth_lsf (eventless, kind)) >= 0;)
      explain_no_events (table, kind);
  else if (can_drop_events (table->query))
    add_reason (table, STRATA_SEVERITY_NOTE, STRATA_NOTHING_KEPT,
                g_strdup (_ ("The filters and the time range leave no event of this view.")), NULL);
  else
    add_reason (table, STRATA_SEVERITY_NOTE, "no-rows",
                g_strdup (_ ("Events were recorded, but none of them belongs in this view.")), NULL);
}
