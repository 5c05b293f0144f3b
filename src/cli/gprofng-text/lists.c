/* The lists of experiments, selections, objects and filter properties. */
#include "analysis/filter/filter.h"
#include "cli/gprofng-text/code-lookup.h"
#include "cli/gprofng-text/commands.h"

#define MAX_COLUMNS 4

/* @cells holds the titles and then the rows. @alignments has 'l' or 'r' for each column. */
static void
print_columns (TextSession *session, const GPtrArray *cells, const char *alignments)
{
  guint n_columns = strlen (alignments);
  int widths[MAX_COLUMNS] = { 0 };

  g_assert_cmpuint (n_columns, <=, MAX_COLUMNS);
  g_assert_cmpuint (cells->len % n_columns, ==, 0);
  for (guint i = 0; i < cells->len; i++)
    widths[i % n_columns] = MAX (widths[i % n_columns], (int) strlen (cells->pdata[i]));
  for (guint line = 0; line * n_columns <= cells->len; line++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      for (guint i = 0; i < n_columns; i++)
        {
          g_autofree char *rule = g_strnfill (widths[i], '=');
          const char *cell = line == 1 ? rule : cells->pdata[(line - (line > 0)) * n_columns + i];

          g_string_append_printf (text, "%*s ",
                                  alignments[i] == 'r' ? widths[i]
                                  : i + 1 < n_columns  ? -widths[i]
                                                       : 0,
                                  cell);
        }
      text_print_line (session, "%s", text->str);
    }
}

static GPtrArray *
new_cells (const char *titles)
{
  g_auto (GStrv) split = g_strsplit (titles, ",", -1);
  GPtrArray *cells = g_ptr_array_new_with_free_func (g_free);

  for (char **title = split; *title != NULL; title++)
    g_ptr_array_add (cells, g_strdup (*title));
  return cells;
}

void
text_list_experiments (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (GPtrArray) processes = text_session_list_processes (session, NULL);
  g_autoptr (GPtrArray) cells = new_cells ("ID,Sel,PID,Experiment");

  for (guint i = 0; i < processes->len; i++)
    {
      const StrataProcess *process = processes->pdata[i];

      g_ptr_array_add (cells, g_strdup_printf ("%u", process->number));
      g_ptr_array_add (cells, g_strdup (text_session_keeps_process (session, process) ? "yes" : "no"));
      g_ptr_array_add (cells, g_strdup_printf ("%" G_GINT64_FORMAT, process->pid));
      g_ptr_array_add (cells, text_session_name_experiment (session, process));
    }
  print_columns (session, cells, "rlrl");
}

/* Counts the distinct values of @property in each process. The result is indexed by the process's number. */
static guint *
count_values (TextSession *session, const char *property)
{
  StrataProfile *profile = text_session_get_profile (session);
  g_autofree char *key = g_strdup_printf ("(EXPID << 32) + (%s & 0xffffffff)", property);
  g_autoptr (StrataSettings) settings =
      strata_settings_with (session->settings, STRATA_SETTING_INDEX, (const char *const[]){ key, NULL }, NULL);
  g_autoptr (StrataQuery) query = strata_query_new (profile, NULL, STRATA_ALL_TIME, settings, NULL, NULL);
  g_autoptr (StrataTable) table = text_session_compute (session, query, &strata_index_view, NULL);
  guint *counts = g_new0 (guint, profile->processes->len + 1);

  for (guint row = 0; table != NULL && row < table->n_rows; row++)
    if ((guint64) table->keys[row] >> 32 <= profile->processes->len)
      counts[table->keys[row] >> 32]++;
  return counts;
}

static gboolean
keeps_all_samples (const StrataFilter *selection, const StrataProcess *process)
{
  for (guint i = 0; i < process->n_samples; i++)
    if (!strata_filter_keeps_sample (selection, process->first_sample + i))
      return FALSE;
  return TRUE;
}

void
text_list_selection (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  static const char *const properties[TEXT_N_SELECTORS] = { NULL, "THRID", "LWPID", "CPUID" };
  const char *property = properties[command->variant], *list = session->selection_lists[command->variant];
  g_autoptr (GPtrArray) processes = text_session_list_processes (session, NULL);
  g_autofree guint *counts = property != NULL ? count_values (session, property) : NULL;
  g_autoptr (GPtrArray) cells = new_cells ("Exp,Sel,Total");
  g_autoptr (StrataFilter) samples = property == NULL && list != NULL
                                         ? strata_filter_new (text_session_get_profile (session),
                                                              session->selections[command->variant], NULL, NULL, NULL)
                                         : NULL;

  for (guint i = 0; i < processes->len; i++)
    {
      const StrataProcess *process = processes->pdata[i];

      g_ptr_array_add (cells, g_strdup_printf ("%u", process->number));
      g_ptr_array_add (
          cells, g_strdup (list == NULL || (samples != NULL && keeps_all_samples (samples, process)) ? "all" : list));
      g_ptr_array_add (cells, g_strdup_printf ("%u", counts != NULL ? counts[MIN (process->number, processes->len)]
                                                                    : process->n_samples));
    }
  print_columns (session, cells, "rlr");
}

void
text_list_objects (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const StrataProfile *profile = text_session_get_profile (session);
  g_autoptr (GPtrArray) cells = new_cells ("Sel,Load Object,Index,Path,show,<Unknown>,0,<Unknown>");

  /* After a command that shows or hides objects, gprofng prints only the first row, and scripts rely on that. */
  for (guint i = 0; i < profile->objects->len && command->role == TEXT_REPORT; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);
      gboolean is_hidden = strata_settings_has (session->settings, STRATA_SETTING_HIDE_LIBRARY, object->name);
      gboolean is_api = strata_settings_has (session->settings, STRATA_SETTING_API_LIBRARY, object->name);

      g_ptr_array_add (cells, g_strdup (is_hidden ? "hide" : is_api ? "API-only" : "show"));
      g_ptr_array_add (cells, g_strdup_printf ("<%s>", object->name));
      g_ptr_array_add (cells, g_strdup_printf ("%u", TEXT_OBJECT_INDEX (i)));
      g_ptr_array_add (cells, g_strdup (object->recorded_path != NULL ? object->recorded_path : object->name));
    }
  print_columns (session, cells, "llll");
}

void
text_describe (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_auto (GStrv) names = strata_filter_list_names (text_session_get_profile (session));

  text_print (session, "\n------ Global Definitions ------\n\nMisc. Definitions\n");
  for (char **name = names; *name != NULL; name++)
    text_print (session, "   %s\n", *name);
  text_print (session, "\n");
  text_list_indexes (session, command, arguments);
}
