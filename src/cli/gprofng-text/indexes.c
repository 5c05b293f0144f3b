/* Prints gprofng's index objects, such as threads or seconds. Each is the view “index” of an expression. */
#include "analysis/filter/filter.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/table-printer.h"

#include <glib/gi18n-lib.h>

typedef struct _Index Index;
struct _Index
{
  const char *name;
  const char *definition;
  char *(*describe) (const StrataProfile *profile, gint64 key);
  const char *label; /* without describe, a row's name is this and its key */
};

static const StrataProcess *
find_process (const StrataProfile *profile, guint32 number)
{
  static const StrataProcess unknown;

  for (guint i = 0; i < profile->processes->len; i++)
    if (strata_profile_get_process (profile, i)->number == number)
      return strata_profile_get_process (profile, i);
  return &unknown;
}

static char *
describe_thread (const StrataProfile *profile, gint64 key)
{
  guint32 process = key >> 32, number = key, n_java = 0;

  for (guint i = 0; i < profile->threads->len; i++)
    {
      const StrataThread *thread = strata_profile_get_thread (profile, i);

      if (thread->java_group == NULL || strata_profile_get_process (profile, thread->process)->number != process)
        continue;
      n_java++;
      if (thread->number == number && !g_str_equal (thread->java_group, "system"))
        return g_strdup_printf ("Process %u, Thread %u, JThread %u '%s', Group '%s', Parent '%s'", process, number,
                                n_java, thread->name != NULL ? thread->name : "", thread->java_group,
                                thread->java_parent_group != NULL ? thread->java_parent_group : "");
    }
  return g_strdup_printf ("Process %u, Thread %u", process, number);
}

static const char *
name_program (const StrataProcess *process)
{
  return process->name != NULL ? process->name : "(unknown)";
}

static char *
describe_process (const StrataProfile *profile, gint64 key)
{
  const StrataProcess *process = find_process (profile, key);

  return g_strdup_printf ("%s, Process %3u, PID %" G_GINT64_FORMAT, name_program (process), process->number,
                          process->pid);
}

static char *
describe_experiment (const StrataProfile *profile, gint64 key)
{
  const StrataProcess *process = find_process (profile, key >> 32 & 0xfffffff);

  return g_strdup_printf ("Base Experiment %u, Process %u, PID %" G_GINT64_FORMAT ", %s", process->run + 1,
                          process->number, process->pid, name_program (process));
}

static char *
describe_collection (const StrataProfile *profile, gint64 key)
{
  return key == 0 ? g_strdup ("Not in any GCEvent") : g_strdup_printf ("GCEvent %" G_GINT64_FORMAT, key);
}

/* The key of a class of sizes or durations is its upper bound. That of the last class, which has no upper bound, is its
 * lower bound plus 1. */
static char *
describe_size (const StrataProfile *profile, gint64 key)
{
  g_autofree char *low = strata_format_compact (STRATA_UNIT_BYTES, key / 4);
  g_autofree char *high = strata_format_compact (STRATA_UNIT_BYTES, key);

  if (key <= 1)
    return g_strdup_printf ("%5s Byte%s", high, key == 0 ? "s" : "");
  if (key % 2 != 0)
    return g_strdup_printf ("%5s < n", high);
  return g_strdup_printf ("%5s < n <= %5s%s", low, high, key < STRATA_KIB ? " Bytes" : "");
}

static char *
describe_duration (const StrataProfile *profile, gint64 key)
{
  g_autofree char *low = key > 1000 ? strata_format_compact (STRATA_UNIT_NS, key / 10) : g_strdup ("0s");
  g_autofree char *high = strata_format_compact (STRATA_UNIT_NS, key);

  if (key == 0)
    return g_strdup_printf ("%5s", low);
  return key % 2 != 0 ? g_strdup_printf ("%5s < n", high) : g_strdup_printf ("%5s < n <= %5s", low, high);
}

static const Index builtin_indexes[] = {
  { "Threads", "(EXPID_CMP<<32) | THRID", describe_thread },
  { "CPUs", "CPUID", .label = "CPU" },
  { "Samples", "SAMPLE_MAP", .label = "Sample" },
  { "GCEvents", "GCEVENT_MAP", describe_collection },
  { "Seconds", "TSTAMP/1000000000", .label = "Second of execution" },
  { "Processes", "EXPID_CMP", describe_process },
  { "Experiment_IDs", "(EXPGRID<<60) | (EXPID<<32)", describe_experiment },
  { "Datasize", "Datasize", describe_size },
  { "Duration", "Duration", describe_duration },
};

/* The built-in indexes come first, and then the user's. Returns FALSE past the last. */
static gboolean
get_index (const TextSession *session, guint number, Index *index)
{
  guint position = 2 * (number - G_N_ELEMENTS (builtin_indexes));

  if (number < G_N_ELEMENTS (builtin_indexes))
    *index = builtin_indexes[number];
  else if (position < session->indexes->len)
    *index = (Index){ session->indexes->pdata[position], session->indexes->pdata[position + 1] };
  else
    return FALSE;
  return TRUE;
}

static gboolean
find_index (const TextSession *session, const char *name, Index *index)
{
  for (guint i = 0; get_index (session, i, index); i++)
    if (g_ascii_strcasecmp (index->name, name) == 0)
      return TRUE;
  return FALSE;
}

static char *
name_row (const StrataTable *table, guint row, gconstpointer data)
{
  const Index *index = data;
  gint64 key = table->keys[row];

  if (key == -1 || key == STRATA_NOT_RECORDED)
    return g_strdup ("<Unknown>");
  if (index->describe != NULL)
    return index->describe (strata_query_get_profile (table->query), key);
  if (index->label != NULL)
    return g_strdup_printf ("%s %" G_GINT64_FORMAT, index->label, key);
  return g_strdup_printf ("%s 0x%016" G_GINT64_MODIFIER "x (%" G_GUINT64_FORMAT ")", index->name, key, (guint64) key);
}

void
text_print_index (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const char *name = arguments[0] != NULL ? arguments[0] : command->name;
  Index index;

  if (!find_index (session, name, &index))
    text_fail (session, _ ("There is no index “%s”. “indxobj_list” shows them."), name);
  else if (text_session_set (session, STRATA_SETTING_INDEX, (const char *const[]){ index.definition, NULL }))
    {
      g_autoptr (TextRows) rows = text_rows_new (session, text_session_get_sides (session), &strata_index_view, NULL);
      g_autoptr (TextPrinter) printer = text_printer_new (session, TEXT_FLAVORS_EXCLUSIVE, STRATA_ALL_KINDS);
      g_autofree char *title = text_printer_dup_title (printer, "Objects sorted by metric: ");

      if (rows == NULL)
        return;
      text_rows_set_names (rows, name_row, &index);
      text_printer_print_list (printer, rows, title);
    }
}

void
text_define_index (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  Index index;

  if (find_index (session, arguments[0], &index))
    text_fail (session, _ ("There is already an index “%s”."), index.name);
  else if (strata_filter_check (arguments[1], session->settings, NULL, NULL, &session->error))
    for (guint i = 0; i < 2; i++)
      g_ptr_array_add (session->indexes, g_utf8_make_valid (arguments[i], -1));
}

void
text_list_indexes (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  Index index;

  text_print (session, " Index Object Types Available:\n");
  for (guint i = 0; get_index (session, i, &index); i++)
    text_print (session, "  %s \t(%s)\n", index.name, index.definition);
}
