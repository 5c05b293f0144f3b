/* Sums every metric by process, by experiment and by CPU. */
#include "analysis/grouping/grouping.h"
#include "analysis/query/record-filters.h"
#include "analysis/views/list.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

static const StrataProcess *
get_process (const StrataTable *table, gint64 key)
{
  return strata_profile_get_process (strata_table_get_profile (table), key);
}

static char *
dup_process_name (const StrataTable *table, gint64 key)
{
  return g_strdup (get_process (table, key)->label);
}

static char *
dup_process_label (const StrataTable *table, gint64 key)
{
  return g_strdup (strata_profile_get_process_label (strata_table_get_profile (table), key));
}

static char *
dup_process_filter (const StrataTable *table, gint64 key)
{
  return strata_process_dup_filter (strata_table_get_profile (table), key);
}

/* The first processes of two runs match even if the program was built under another name. */
static char *
dup_process_identity (const StrataTable *table, gint64 key)
{
  const StrataProcess *process = get_process (table, key);
  const char *name = process->title != NULL ? process->title : process->name;

  return g_strdup (process->parent != STRATA_NONE && name != NULL ? name : "");
}

static char *
dup_command (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_process (table, table->keys[row])->command);
}

static char *
dup_experiment (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_process (table, table->keys[row])->experiment);
}

static void
add_process_columns (StrataTable *table)
{
  GArray *processes = strata_table_get_profile (table)->processes;
  StrataColumn *number = strata_table_add_column (table, "expid", _ ("Experiment ID"), STRATA_UNIT_NUMBER,
                                                  STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN);

  for (guint row = 0; row < table->n_rows; row++)
    number->values[row] = get_process (table, table->keys[row])->number;
  strata_table_add_member (table, "pid", _ ("Process ID"), STRATA_UNIT_NUMBER, processes,
                           offsetof (StrataProcess, pid));
  strata_table_add_member (table, "start", _ ("Start"), STRATA_UNIT_TIME, processes, offsetof (StrataProcess, start));
  strata_table_add_member (table, "end", _ ("End"), STRATA_UNIT_TIME, processes, offsetof (StrataProcess, end));
  strata_table_add_text (table, "experiment", _ ("Experiment"), STRATA_COLUMN_HIDDEN, dup_experiment);
  strata_table_add_text (table, "command", _ ("Command"), 0, dup_command);
}

static void
get_processes (StrataBatch *batch, gint64 *keys, gpointer data)
{
  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = batch->chunk->process;
}

/* With nothing filtered out, a process or an experiment that has no events is still listed. */
static StrataTable *
group_processes (const StrataViewRequest *request, const StrataGrouping *grouping, const StrataRowKind *row_kind,
                 gboolean by_run, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (request->query);
  g_autoptr (StrataTotals) totals = strata_totals_compute (request->query, grouping, request->cancellable, error);
  gboolean lists_all = strata_query_get_filter (request->query) == NULL && !strata_query_has_range (request->query);

  if (totals == NULL)
    return NULL;
  for (guint32 i = 0; lists_all && i < profile->processes->len; i++)
    strata_totals_add_process (totals, by_run ? strata_profile_get_process (profile, i)->run : i, i);
  return strata_totals_to_table (totals, row_kind, STRATA_TOTALS_MEASURED);
}

static void
add_exec_note (StrataTable *table)
{
  g_auto (StrataInterner) pids = { 0 };
  gboolean has_exec = FALSE;

  for (guint row = 0; row < table->n_rows; row++)
    {
      const StrataProcess *process = get_process (table, table->keys[row]);

      strata_interner_add (&pids, strata_process_get_pid_space (process), process->pid);
      has_exec |= process->is_exec;
    }
  if (has_exec && pids.len < table->n_rows)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "row-for-each-program",
                         g_dngettext (GETTEXT_PACKAGE, "This is %u process, with a row for each program that it ran.",
                                      "These are %u processes, with a row for each program that they ran.", pids.len),
                         pids.len);
}

static StrataTable *
compute_processes (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind process_rows = { STRATA_SUBJECT_OTHER, dup_process_name, dup_process_filter,
                                              dup_process_identity, .dup_label = dup_process_label };
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_THREAD, get_processes,
                              .n_keys = strata_query_get_profile (request->query)->processes->len };
  StrataTable *table = group_processes (request, &grouping, &process_rows, FALSE, error);

  if (table == NULL)
    return NULL;
  add_process_columns (table);
  add_exec_note (table);
  return table;
}

static gboolean
has_processes (const StrataProfile *profile)
{
  return profile->processes->len > 1 && strata_threads_view.has_data (profile);
}

const StrataView strata_processes_view = { "processes",      N_ ("Processes"),  STRATA_SECTION_THREADS,
                                           STRATA_ALL_KINDS, compute_processes, has_processes };

static char *
dup_run_name (const StrataTable *table, gint64 run)
{
  return g_strdup (strata_profile_get_run (strata_table_get_profile (table), run)->name);
}

/* A run's processes are next to each other. */
static char *
dup_run_filter (const StrataTable *table, gint64 run)
{
  guint first = 0, end = strata_table_get_profile (table)->processes->len;

  while (first < end && get_process (table, first)->run != run)
    first++;
  while (first < end && get_process (table, end - 1)->run != run)
    end--;
  return g_strdup_printf ("PROCESS_INDEX >= %u && PROCESS_INDEX < %u", first, end);
}

static char *
dup_run_identity (const StrataTable *table, gint64 run)
{
  return g_strdup ("");
}

static void
get_runs (StrataBatch *batch, gint64 *keys, gpointer profile)
{
  guint32 run = strata_profile_get_process (profile, batch->chunk->process)->run;

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = run;
}

static StrataTable *
compute_experiments (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind run_rows = { STRATA_SUBJECT_OTHER, dup_run_name, dup_run_filter, dup_run_identity };
  StrataProfile *profile = strata_query_get_profile (request->query);
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_THREAD, get_runs, profile, profile->runs->len };
  StrataTable *table = group_processes (request, &grouping, &run_rows, TRUE, error);

  if (table == NULL)
    return NULL;

  StrataColumn *elapsed =
      strata_table_add_column (table, "elapsed", _ ("Elapsed Time"), STRATA_UNIT_NS, STRATA_COLUMN_NO_SHARE);
  for (guint row = 0; row < table->n_rows; row++)
    elapsed->values[row] = strata_profile_get_run (profile, table->keys[row])->end;
  return table;
}

static gboolean
has_runs (const StrataProfile *profile)
{
  return profile->runs->len > 1;
}

const StrataView strata_experiments_view = { "experiments",    N_ ("Experiments"),  STRATA_SECTION_THREADS,
                                             STRATA_ALL_KINDS, compute_experiments, has_runs };

static char *
dup_cpu_name (const StrataTable *table, gint64 cpu)
{
  return cpu >= 0 && cpu < G_MAXINT32 ? g_strdup_printf (_ ("CPU %d"), (int) cpu) : g_strdup (_ ("<Unknown CPU>"));
}

static char *
dup_cpu_filter (const StrataTable *table, gint64 cpu)
{
  return g_strdup_printf ("EVENT_CPU == %" G_GINT64_FORMAT, cpu);
}

static StrataTable *
compute_cpus (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind cpu_rows = { STRATA_SUBJECT_OTHER, dup_cpu_name, dup_cpu_filter };
  StrataGrouping grouping = { STRATA_TIMED_KINDS, STRATA_FIELD_CPU };

  return strata_group_events (request, &grouping, &cpu_rows, STRATA_TOTALS_MEASURED, error);
}

static gboolean
has_cpus (const StrataProfile *profile)
{
  return strata_profile_has_field (profile, STRATA_TIMED_KINDS, STRATA_FIELD_CPU);
}

const StrataView strata_cpus_view = { "cpus",       N_ ("CPUs"), STRATA_SECTION_THREADS, STRATA_TIMED_KINDS,
                                      compute_cpus, has_cpus };
