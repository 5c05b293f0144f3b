/* What was recorded, how, and what went wrong: each process's header, notes, messages and statistics. */
#include "analysis/views/experiment.h"

#include "analysis/views/grouping.h"
#include "analysis/views/list.h"
#include "analysis/views/sheet.h"

#include <glib/gi18n-lib.h>

static void
add_event_counts (StrataSheet *sheet, const StrataProfile *profile)
{
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      const StrataEvents *events = strata_profile_find_events (profile, kind);
      g_autofree char *name = g_strdup_printf (_ ("Events: %s"), _ (strata_kinds[kind].title));

      /* Those that are read on demand have only an upper bound. */
      if (events == NULL || events->load != NULL)
        continue;
      if (strata_events_count (events) == 0)
        strata_sheet_add (sheet, name, _ ("no events recorded"), 0);
      else
        strata_sheet_add_value (sheet, name, STRATA_UNIT_COUNT, (gint64) strata_events_count (events));
    }
}

static void
add_recording (StrataSheet *sheet, const StrataProfile *profile)
{
  static const char *const severities[] = { N_ ("Remark"), N_ ("Warning"), N_ ("Warning"), N_ ("Damage") };
  gint64 end = strata_profile_get_end (profile);

  strata_sheet_begin_section (sheet, _ ("Recording"));
  for (guint i = 0; i < profile->runs->len; i++)
    strata_sheet_add_text (sheet, _ ("Name"), strata_profile_get_run (profile, i)->name);
  strata_sheet_add_value (sheet, _ ("Elapsed Time"), STRATA_UNIT_NS, end > 0 ? end : STRATA_NOT_RECORDED);
  strata_sheet_add_value (sheet, _ ("Processes"), STRATA_UNIT_COUNT, strata_profile_count_processes (profile));
  strata_sheet_add_value (sheet, _ ("Threads"), STRATA_UNIT_COUNT, strata_profile_count_threads (profile));
  add_event_counts (sheet, profile);
  for (guint i = 0; i < strata_warnings_get_length (profile->warnings); i++)
    {
      const StrataWarning *warning = strata_warnings_get (profile->warnings, i);

      strata_sheet_add_text (sheet, _ (severities[warning->severity]), warning->message);
    }
}

static void
add_statistics (StrataSheet *sheet, const StrataTable *overview)
{
  strata_sheet_begin_section (sheet, _ ("Statistics"));
  if (overview->n_rows > 0)
    strata_sheet_add_cells (sheet, overview, STRATA_TOTAL_ROW);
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
add_headers (StrataSheet *sheet, const StrataProfile *profile, gboolean hides_arguments)
{
  for (guint i = 0; i < profile->facts->len; i++)
    {
      const StrataFact *fact = strata_profile_get_fact (profile, i);

      if (i == 0 || fact->process != fact[-1].process)
        strata_sheet_begin_section (sheet, fact->process < profile->processes->len
                                               ? strata_profile_get_process (profile, fact->process)->label
                                               : _ ("Recording"));
      if (hides_arguments && g_str_equal (fact->id, "command"))
        strata_sheet_add_text (sheet, fact->title, strata_profile_get_process (profile, fact->process)->name);
      /* The collector's comments quote the commands that it ran. */
      else if (!hides_arguments || !g_str_equal (fact->id, "comment"))
        strata_sheet_add_text (sheet, fact->title, fact->value);
    }
}

static StrataTable *
compute_experiment (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataTable) overview = strata_overview_view.compute (request, error);

  if (overview == NULL)
    return NULL;

  StrataSheet *sheet = strata_sheet_new ();
  add_recording (sheet, strata_query_get_profile (request->query));
  add_statistics (sheet, overview);
  add_headers (sheet, strata_query_get_profile (request->query),
               request->view == &strata_shared_experiment_view && !shows_arguments (request->query));

  StrataTable *table = strata_sheet_free_to_table (sheet, request->query);
  if (strata_query_get_profile (request->query)->processes->len == 1)
    strata_table_find_column (table, "section")->flags |= STRATA_COLUMN_HIDDEN;
  return table;
}

const StrataView strata_experiment_view = { "experiment",     N_ ("Experiment"),  STRATA_SECTION_DATA,
                                            STRATA_ALL_KINDS, compute_experiment, strata_view_always_has_data };

const StrataView strata_shared_experiment_view = { "experiment",     N_ ("Experiment"),  STRATA_SECTION_DATA,
                                                   STRATA_ALL_KINDS, compute_experiment, strata_view_always_has_data };
