/* Exports a whole run as a gprofng experiment: a folder for the first process, with one inside for each of the others.
 */
#include "analysis/views/experiment.h"
#include "output/gprofng/archive.h"
#include "output/gprofng/event-files.h"
#include "output/gprofng/log.h"
#include "output/profile-export-formats.h"

#include <glib/gi18n-lib.h>

#define LONGEST_NAME 200

static void (*const write_kind[STRATA_N_KINDS]) (StrataGprofngWriter *writer) = {
  [STRATA_KIND_CLOCK] = strata_gprofng_write_clock,      [STRATA_KIND_IO] = strata_gprofng_write_io,
  [STRATA_KIND_HEAP] = strata_gprofng_write_heap,        [STRATA_KIND_WAIT] = strata_gprofng_write_waits,
  [STRATA_KIND_COUNTER] = strata_gprofng_write_counters,
};

static gboolean
has_only_spans (const StrataProfile *profile)
{
  gboolean has_spans = FALSE;

  for (guint i = 0; i < profile->processes->len; i++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, i);

      if (process->tick > 0 || process->has_java || process->collector->is_foreign)
        return FALSE;
      has_spans |= process->has_spans;
    }
  for (guint i = 0; i < profile->events->len; i++)
    {
      const StrataEvents *events = profile->events->pdata[i];

      if (write_kind[events->kind] == NULL || events->load != NULL)
        return FALSE;
    }
  return has_spans;
}

static gboolean
check_profile (const StrataProfile *profile, GError **error)
{
  if (!has_only_spans (profile))
    g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                         _ ("Only a recording from “strata record” can be exported for gprofng. gprofng reads its own "
                            "experiments as they are."));
  else if (profile->runs->len > 1)
    g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                         _ ("A gprofng experiment holds one run. Export each recording by itself."));
  else
    return TRUE;
  return FALSE;
}

/* Leaks, file names and samples would all be wrong if some events were left out. */
static gboolean
check_query (const StrataQuery *query, GError **error)
{
  if (strata_query_get_filter (query) == NULL && !strata_query_has_range (query)
      && !strata_settings_get (strata_query_get_settings (query), STRATA_SETTING_HIDE_IDLE))
    return TRUE;
  g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                       _ ("A gprofng experiment holds the whole run. Export it without filters, a time range or hidden "
                          "idle waiting, and filter in gprofng."));
  return FALSE;
}

static gboolean
is_lineage (const char *name)
{
  return name != NULL && *name == '_' && strlen (name) <= LONGEST_NAME
         && g_str_equal (name + strspn (name, "_fxcC0123456789"), ".er");
}

/* A process keeps its name if it can, and otherwise gets that of a fork which no other has. */
static GPtrArray *
name_folders (const StrataProfile *profile, guint first)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  guint n_forks = 0;

  for (guint i = 0; i < profile->processes->len; i++)
    {
      const char *name = i == first ? "." : strata_profile_get_process (profile, i)->experiment;
      gboolean is_usable = i == first || (is_lineage (name) && g_hash_table_add (taken, (gpointer) name));

      g_ptr_array_add (names, is_usable ? g_strdup (name) : NULL);
    }
  for (guint i = 0; i < names->len; i++)
    while (names->pdata[i] == NULL)
      {
        g_autofree char *name = g_strdup_printf ("_f%u.er", ++n_forks);

        if (!g_hash_table_contains (taken, name))
          names->pdata[i] = g_steal_pointer (&name);
      }
  return names;
}

static void
write_process (StrataGprofngWriter *writer, const StrataProcessRecords *first, const StrataQuery *query)
{
  const StrataProcessRecords *records = writer->records;

  strata_gprofng_log_begin (writer, first, strata_query_name_program (query, records->index));
  if (records == first)
    strata_gprofng_log_add_losses (writer);
  else
    strata_pending_folder_add_folder (writer->folder.folder, writer->folder.name);
  strata_gprofng_stacks_begin_process (writer->run->stacks, records, &writer->folder);
  /* The samples come with the clock, and every process needs them. */
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if (write_kind[kind] != NULL
        && (kind == STRATA_KIND_CLOCK || records->chunks[kind]->len > 0
            || strata_process_records_measure (records, kind)))
      write_kind[kind](writer);
  strata_gprofng_stacks_end_process (writer->run->stacks);
  strata_gprofng_log_end (writer);
}

static guint
find_first_process (const StrataProfile *profile)
{
  guint first = 0;

  while (strata_profile_get_process (profile, first)->parent != STRATA_NONE)
    first = strata_profile_get_process (profile, first)->parent;
  return first;
}

static gboolean
write_experiment (const StrataProfileExport *request, StrataPendingFolder *folder, GError **error)
{
  const StrataQuery *query = strata_profile_export_get_query (request);
  const StrataProfile *profile = strata_query_get_profile (query);

  if (!check_query (query, error))
    return FALSE;

  g_autoptr (GArray) list = strata_process_records_list (profile);
  const StrataProcessRecords *all = (const StrataProcessRecords *) list->data;
  guint first = find_first_process (profile);
  g_autoptr (GPtrArray) names = name_folders (profile, first);
  g_autoptr (GPtrArray) paths = strata_gprofng_name_objects (profile);
  g_autoptr (StrataGprofngStacks) stacks = strata_gprofng_stacks_new (profile, paths);
  g_autofree gint64 *first_uses = g_new (gint64, profile->descriptors->len);
  /* A time of 0 or less means none to gprofng. */
  StrataGprofngRun run = { request->cancellable, stacks,
                           MAX (strata_profile_get_run (profile, 0)->origin, 2 * STRATA_SECOND),
                           .first_uses = first_uses };

  for (guint i = 0; i < profile->descriptors->len; i++)
    first_uses[i] = G_MAXINT64;
  for (guint i = 0;
       i < list->len && !strata_pending_folder_has_failed (folder) && !g_cancellable_is_cancelled (run.cancellable);
       i++)
    {
      g_autoptr (GString) log = g_string_new (NULL);

      write_process (&(StrataGprofngWriter){ &run, &all[i], { folder, names->pdata[i] }, log }, &all[first], query);
    }
  return strata_gprofng_write_archive (profile, paths, folder, run.cancellable, error)
         && !g_cancellable_set_error_if_cancelled (run.cancellable, error);
}

const StrataExportFormat strata_gprofng_format = { "gprofng", N_ ("Experiment for gprofng"), "er",
                                                   .write_folder = write_experiment, .check = check_profile };
