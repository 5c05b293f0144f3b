/* What was recorded, how, and what went wrong: each process's header, notes, messages and statistics. */
#include "analysis/views/experiment.h"

#include "analysis/grouping/grouping.h"
#include "analysis/table/property-table.h"
#include "analysis/views/list.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

static void
add_event_counts (StrataPropertyTable *properties, const StrataProfile *profile)
{
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      const StrataEvents *events = strata_profile_find_events (profile, kind);
      g_autofree char *name = g_strdup_printf (_ ("Events: %s"), _ (strata_kinds[kind].title));

      /* For events that are read on demand, only an upper bound of the count is known. */
      if (events == NULL || events->load != NULL)
        continue;
      if (strata_events_count (events) == 0)
        strata_property_table_add (properties, name, _ ("no events recorded"), 0);
      else
        strata_property_table_add_value (properties, name, STRATA_UNIT_COUNT, (gint64) strata_events_count (events));
    }
}

static void
add_recording (StrataPropertyTable *properties, const StrataProfile *profile)
{
  static const char *const severities[] = { N_ ("Remark"), N_ ("Warning"), N_ ("Warning"), N_ ("Damage") };
  gint64 end = strata_profile_get_end (profile);

  G_STATIC_ASSERT (G_N_ELEMENTS (severities) == STRATA_SEVERITY_DAMAGE + 1);
  strata_property_table_begin_section (properties, _ ("Recording"));
  for (guint i = 0; i < profile->runs->len; i++)
    strata_property_table_add_text (properties, _ ("Name"), strata_profile_get_run (profile, i)->name);
  strata_property_table_add_value (properties, _ ("Elapsed Time"), STRATA_UNIT_NS, end > 0 ? end : STRATA_NOT_RECORDED);
  strata_property_table_add_value (properties, _ ("Processes"), STRATA_UNIT_COUNT,
                                   strata_profile_count_processes (profile));
  strata_property_table_add_value (properties, _ ("Threads"), STRATA_UNIT_COUNT,
                                   strata_profile_count_threads (profile));
  add_event_counts (properties, profile);
  for (guint i = 0; i < strata_warnings_get_length (profile->warnings); i++)
    {
      const StrataWarning *warning = strata_warnings_get (profile->warnings, i);

      strata_property_table_add_text (properties, _ (severities[warning->severity]), warning->message);
    }
}

static void
add_statistics (StrataPropertyTable *properties, const StrataTable *overview)
{
  strata_property_table_begin_section (properties, _ ("Statistics"));
  if (overview->n_rows > 0)
    strata_property_table_add_cells (properties, overview, STRATA_TOTAL_ROW);
}

static gboolean
shows_arguments (const StrataQuery *query)
{
  return strata_settings_get (strata_query_get_settings (query), STRATA_SETTING_SHOW_ARGUMENTS) != 0;
}

const char *
strata_query_name_program (const StrataQuery *query, guint32 process)
{
  const StrataProcess *record = strata_profile_get_process (strata_query_get_profile (query), process);

  return shows_arguments (query) && record->command != NULL ? record->command : record->name;
}

static void
begin_process (StrataPropertyTable *properties, const StrataProfile *profile, guint32 process)
{
  if (process >= profile->processes->len)
    {
      strata_property_table_begin_section (properties, _ ("Recording"));
      return;
    }
  strata_property_table_begin_section (properties, strata_profile_get_process (profile, process)->label);
  strata_property_table_set_section_label (properties, strata_profile_get_process_label (profile, process));
}

static void
add_headers (StrataPropertyTable *properties, const StrataProfile *profile, gboolean hides_arguments)
{
  for (guint i = 0; i < profile->facts->len; i++)
    {
      const StrataFact *fact = strata_profile_get_fact (profile, i);

      if (i == 0 || fact->process != fact[-1].process)
        begin_process (properties, profile, fact->process);
      if (hides_arguments && g_str_equal (fact->id, "command"))
        strata_property_table_add_text (properties, fact->title,
                                        strata_profile_get_process (profile, fact->process)->name);
      /* The collector's comments quote the commands that it ran. */
      else if (!hides_arguments || !g_str_equal (fact->id, "comment"))
        strata_property_table_add_text (properties, fact->title, fact->value);
    }
}

static StrataTable *
compute_experiment (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataTable) overview = strata_overview_view.compute (request, error);

  if (overview == NULL)
    return NULL;

  StrataPropertyTable *properties = strata_property_table_new ();
  add_recording (properties, strata_query_get_profile (request->query));
  add_statistics (properties, overview);
  add_headers (properties, strata_query_get_profile (request->query),
               request->view == &strata_shared_experiment_view && !shows_arguments (request->query));

  StrataTable *table = strata_property_table_free_to_table (properties, request->query);
  if (strata_query_get_profile (request->query)->processes->len == 1)
    strata_table_find_column (table, "section")->flags |= STRATA_COLUMN_HIDDEN;
  return table;
}

const StrataView strata_experiment_view = { "experiment",     N_ ("Experiment"),  STRATA_SECTION_EXPERIMENT,
                                            STRATA_ALL_KINDS, compute_experiment, strata_view_always_has_data };

const StrataView strata_shared_experiment_view = { "experiment",     N_ ("Experiment"),  STRATA_SECTION_EXPERIMENT,
                                                   STRATA_ALL_KINDS, compute_experiment, strata_view_always_has_data };
