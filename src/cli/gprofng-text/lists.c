/* The lists of experiments, selections, objects and metrics. */
#include "analysis/filter/filter.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/places.h"

#define MAX_COLUMNS 4

/* @cells holds the titles and then the rows. @alignments has 'l' or 'r' for each column. */
static void
print_ruled (TextSession *session, const GPtrArray *cells, const char *alignments)
{
  guint n_columns = strlen (alignments);
  int widths[MAX_COLUMNS] = { 0 };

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
  print_ruled (session, cells, "rlrl");
}

/* How many values of @property each process has, by its number. */
static guint *
count_values (TextSession *session, const char *property)
{
  StrataProfile *profile = text_session_get_profile (session);
  g_autofree char *key = g_strdup_printf ("(EXPID << 32) + (%s & 0xffffffff)", property);
  g_autoptr (StrataSettings) settings =
      strata_settings_with (session->settings, STRATA_SETTING_INDEX, (const char *const[]){ key, NULL }, NULL);
  g_autoptr (StrataQuery) query = strata_query_new (profile, NULL, STRATA_ALL_TIME, settings, NULL);
  g_autoptr (StrataTable) table = text_session_compute (session, query, "index", NULL);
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
  g_autoptr (StrataFilter) samples =
      property == NULL && list != NULL
          ? strata_filter_new (text_session_get_profile (session), session->selections[command->variant], NULL, NULL)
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
  print_ruled (session, cells, "rlr");
}

void
text_list_objects (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const StrataProfile *profile = text_session_get_profile (session);
  g_autoptr (GPtrArray) cells = new_cells ("Sel,Load Object,Index,Path,show,<Unknown>,0,<Unknown>");

  /* After a change gprofng lists the first row alone, and scripts count on that many lines. */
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
  print_ruled (session, cells, "llll");
}

static void
print_specs (TextSession *session, const GArray *items)
{
  for (guint i = 0; i < items->len; i++)
    {
      const TextItem *item = &g_array_index (items, TextItem, i);
      g_autofree char *spec = text_item_dup_spec (item);

      for (guint side = 0; side < (item->metric != NULL ? text_session_count_sides (session) : 1); side++)
        text_print (session, "%s%s", i + side > 0 ? ":" : "", spec);
    }
  text_print (session, "\n");
}

void
text_print_current_sort (TextSession *session)
{
  const char *sign = session->metrics.reversed ? "-" : "";
  g_autofree char *title = text_item_dup_title (&session->metrics.sort);
  g_autofree char *spec = text_item_dup_spec (&session->metrics.sort);

  text_print_line (session, "Current Sort Metric: %s%s ( %s%s )", sign, title, sign, spec);
}

void
text_print_current_metrics (TextSession *session)
{
  text_print (session, "Current metrics: ");
  print_specs (session, session->metrics.chosen);
  text_print_current_sort (session);
}

static void
print_available (TextSession *session)
{
  const GArray *available = session->metrics.available;
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  int width = 0;

  for (guint i = 0; i < available->len; i++)
    {
      TextItem item = g_array_index (available, TextItem, i);

      item.shows_percent = TRUE;
      for (guint j = 0; j < (item.metric != NULL ? 2 : 1); j++)
        {
          item.flavor = (char) (item.metric != NULL ? "ei"[j] : '\0');
          g_ptr_array_add (cells, text_item_dup_title (&item));
          width = MAX (width, (int) strlen (cells->pdata[cells->len - 1]));
          g_ptr_array_add (cells, text_item_dup_spec (&item));
        }
    }
  text_print (session, "Available metrics:\n");
  for (guint i = 0; i < cells->len; i += 2)
    text_print_line (session, "%*s: %s", width, (const char *) cells->pdata[i], (const char *) cells->pdata[i + 1]);
  text_print (session, "\n");
}

void
text_list_metrics (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  if (command->text == NULL)
    {
      text_print_current_metrics (session);
      print_available (session);
      return;
    }

  g_autoptr (GArray) items = text_metrics_project (&session->metrics, (char) command->variant, STRATA_ALL_KINDS);
  TextItem sort = text_metrics_find_sort (&session->metrics, items);
  g_autofree char *title = text_item_dup_title (&sort);
  text_print (session, "Current %s metrics: ", command->text);
  print_specs (session, items);
  text_print_line (session, "Current %s sort Metric: %s", command->text, title);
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
