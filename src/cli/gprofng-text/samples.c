/* Prints “statistics” and “sample_detail”, which show the resources that each process used. */
#include "analysis/views/overview.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/numbers.h"

#include <glib/gi18n-lib.h>

#define LABEL "%50s: "
#define NOT_RECORDED "not recorded"

/* The first two are moments, which count from the start of their process. A sum of processes has none. */
#define N_MOMENTS 2
static const StrataTerm times[] = {
  { "start", "Start Time (sec.)" },
  { "end", "End Time (sec.)" },
  { "duration", "Duration (sec.)" },
  { "total", "Total Thread Time (sec.)" },
};

static const StrataTerm states[] = {
  { "user", "User CPU" },
  { "system", "System CPU" },
  { "trap", "Trap CPU" },
  { "lock", "User Lock" },
  { "datapfault", "Data Page Fault" },
  { "textpfault", "Text Page Fault" },
  { "kernelpfault", "Kernel Page Fault" },
  { "stop", "Stopped" },
  { "wait", "Wait CPU" },
  { "sleep", "Sleep" },
};

static const char *const usages[STRATA_N_USAGES] = {
  "Minor Page Faults",
  "Major Page Faults",
  "Process swaps",
  "Input blocks",
  "Output blocks",
  "Messages sent",
  "Messages received",
  "Signals handled",
  "Voluntary context switches",
  "Involuntary context switches",
  "System calls",
  "Characters of I/O",
};

static gint64
get_value (const StrataTable *table, const char *id, guint row)
{
  return strata_table_get_value (table, strata_table_find_column (table, id), row);
}

static void
print_states (TextSession *session, const StrataTable *table, guint row, int width)
{
  double total = (double) get_value (table, "total", row);

  text_print (session, "\n%50s:\n", "Process Times (sec.)");
  for (guint i = 0; i < G_N_ELEMENTS (states); i++)
    {
      gint64 value = get_value (table, states[i].id, row);

      if (value == STRATA_NOT_RECORDED && g_str_equal (states[i].id, "sleep"))
        {
          value = get_value (table, "leftover", row);
          text_warn (session,
                     _ ("“Sleep” was not measured. As in gprofng, it is the elapsed time that CPU time leaves over."));
        }

      g_autofree char *seconds = text_format_decimal ((double) value / STRATA_SECOND, 3);
      g_autofree char *percent = text_format_decimal (total > 0 ? 100 * (double) value / total : 0, 1);
      if (value == STRATA_NOT_RECORDED)
        text_print (session, LABEL NOT_RECORDED "\n", states[i].title);
      else
        text_print (session, LABEL "%*s (%5s%%)\n", states[i].title, width, seconds, percent);
    }
  text_print (session, "\n");
}

static void
print_sample (TextSession *session, const StrataTable *table, guint row, int width, const StrataProcess *process)
{
  const StrataSample *sample =
      row != STRATA_TOTAL_ROW ? strata_profile_get_sample (strata_query_get_profile (table->query), table->keys[row])
                              : NULL;
  gint64 duration = get_value (table, "duration", row);
  g_autofree char *threads =
      text_format_decimal (duration > 0 ? (double) get_value (table, "total", row) / (double) duration : 0, 3);

  if (sample != NULL)
    text_print (session, LABEL "%u\n\n", "Sample Number", sample->number);
  text_print_line (session, LABEL "%s", "Start Label",
                   sample == NULL                ? "Total"
                   : sample->start_label != NULL ? sample->start_label
                                                 : "");
  text_print_line (session, LABEL "%s", "End Label",
                   sample == NULL              ? "Total"
                   : sample->end_label != NULL ? sample->end_label
                                               : "");
  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    {
      gint64 origin = i < N_MOMENTS && process != NULL ? process->start : 0;
      g_autofree char *seconds = text_format_seconds (MAX (get_value (table, times[i].id, row), origin) - origin, 3);

      if (i < N_MOMENTS && process == NULL)
        text_print (session, LABEL "N/A\n", times[i].title);
      else
        text_print (session, LABEL "%*s\n", times[i].title, width, seconds);
    }
  text_print (session, LABEL "%*s\n", "Average number of Threads", width, threads);
  print_states (session, table, row, width);
}

static void
print_usage (TextSession *session, const StrataTable *table, int width)
{
  for (guint i = 0; i < STRATA_N_USAGES; i++)
    {
      gint64 value = get_value (table, strata_usages[i].id, STRATA_TOTAL_ROW);

      if (value == STRATA_NOT_RECORDED)
        text_print (session, LABEL NOT_RECORDED "\n", usages[i]);
      else
        text_print (session, LABEL "%*" G_GINT64_FORMAT "\n", usages[i], width, value);
    }
}

static void
print_table (TextSession *session, const StrataTable *table, gboolean in_detail, const StrataProcess *process)
{
  g_autofree char *widest = text_format_seconds (
      MAX (get_value (table, "end", STRATA_TOTAL_ROW), get_value (table, "total", STRATA_TOTAL_ROW)), 3);
  int width = (int) strlen (widest);

  text_print (session, "%50s\n\n", "Aggregated statistics for selected samples");
  print_sample (session, table, STRATA_TOTAL_ROW, width, process);
  if (!in_detail)
    print_usage (session, table, width);
  if (!in_detail || process == NULL)
    return;
  text_print (session, "\n%50s\n\n", "Individual samples");
  for (guint row = 0; row < table->n_rows; row++)
    print_sample (session, table, row, width, process);
}

void
text_print_samples (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (GPtrArray) processes = text_session_list_processes (session, arguments[0]);
  g_autoptr (StrataQuery) query = processes != NULL ? text_session_new_query (session) : NULL;
  g_autoptr (StrataTable) whole = text_session_compute (session, query, &strata_overview_view, NULL);

  if (processes == NULL || whole == NULL)
    return;
  if (processes->len > 1)
    {
      text_print (session, "<Sum across selected experiments>\n");
      print_table (session, whole, command->variant != 0, NULL);
    }
  for (guint i = 0; i < processes->len; i++)
    {
      const StrataProcess *process = processes->pdata[i];
      g_autofree char *name = text_session_name_experiment (session, process);
      g_autoptr (StrataTable) table =
          strata_overview_new (query, process->first_sample, process->n_samples, NULL, NULL);

      if (processes->len > 1)
        text_print (session, command->variant ? "\n" : "\n\n");
      text_print_line (session, "Experiment: %s", name);
      print_table (session, table, command->variant != 0, process);
    }
}
