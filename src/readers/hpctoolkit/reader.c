/* The reader of HPCToolkit's databases, in versions 2, 3 and 4. */
#include "readers/hpctoolkit/summary.h"
#include "readers/hpctoolkit/thread-values.h"
#include "readers/hpctoolkit/threads.h"
#include "readers/hpctoolkit/traces.h"
#include "readers/hpctoolkit/v2-files.h"
#include "readers/hpctoolkit/v3-files.h"
#include "readers/hpctoolkit/v4-data.h"
#include "readers/hpctoolkit/v4-meta.h"
#include "readers/hpctoolkit/xml-experiment.h"

#include <glib/gi18n-lib.h>

static gboolean
has_file_ending (const char *directory, const char *const *endings)
{
  g_autoptr (GDir) dir = g_dir_open (directory, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    for (const char *const *ending = endings; *ending != NULL; ending++)
      if (**ending == '.' ? g_str_has_suffix (name, *ending) : g_str_equal (name, *ending))
        return TRUE;
  return FALSE;
}

/* Other programs have files named meta.db or profile.db too, so this checks the signature. A meta.db that is too short
 * to have one may have been cut. */
static gboolean
has_signature (const char *directory, const char *name)
{
  g_autofree char *path = g_build_filename (directory, name, NULL);
  g_autoptr (HpcFile) file = hpc_file_open (path, NULL);

  return file != NULL
         && (hpc_file_has_text (file, 0, "HPC") || hpc_file_has_text (file, 0, "hpctoolkit")
             || (file->size < strlen ("HPC") && g_str_equal (name, "meta.db")));
}

static gboolean
recognize (const char *directory)
{
  static const char *const signs[] = { "experiment.xml", "experiment.mt", ".hpcrun", ".hpctrace", ".metric-db", NULL };
  static const char *const binary_files[] = { "meta.db", "profile.db", "cct.db", "summary.db" };

  for (guint i = 0; i < G_N_ELEMENTS (binary_files); i++)
    if (has_signature (directory, binary_files[i]))
      return TRUE;
  return has_file_ending (directory, signs);
}

static gboolean
read_v4 (HpcDatabase *database, StrataLoad *load, GError **error)
{
  g_autoptr (GPtrArray) kind_names = hpc_read_meta (database, load->cancellable, error);

  return kind_names != NULL && hpc_read_v4_data (database, kind_names, load->cancellable, error);
}

static gboolean
read_v2_or_v3 (HpcDatabase *database, StrataLoad *load, GError **error)
{
  HpcExperiment experiment = { 0 };

  if (!hpc_read_experiment (database, &experiment, load, error))
    return FALSE;
  if (experiment.is_v3)
    return hpc_read_v3_files (database, &experiment, load->cancellable, error);
  hpc_read_v2_files (database);
  return TRUE;
}

static gboolean
read_files (HpcDatabase *database, StrataLoad *load, GError **error)
{
  static const char *const measurements[] = { ".hpcrun", NULL };
  static const char *const v4_files[] = { "profile.db", "cct.db", NULL };

  if (hpc_database_has_file (database, "meta.db"))
    return read_v4 (database, load, error);
  if (hpc_database_has_file (database, "experiment.xml"))
    return read_v2_or_v3 (database, load, error);
  if (has_file_ending (database->directory, measurements))
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                           _ ("This folder holds HPCToolkit’s raw measurements, not a database. Run hpcstruct and "
                              "then hpcprof on it, and open the folder that hpcprof makes."));
      return FALSE;
    }
  /* The main file is missing. The reader of the version that the other files suggest reports that. */
  return has_file_ending (database->directory, v4_files) ? read_v4 (database, load, error)
                                                         : read_v2_or_v3 (database, load, error);
}

static gboolean
read_database (StrataLoad *load, const char *directory, const char *name, GError **error)
{
  if (load->runs_only)
    {
      strata_load_add_run (load, directory, name);
      return TRUE;
    }

  HpcDatabase *database = hpc_database_new (load, directory, name);
  if (!read_files (database, load, error))
    {
      g_prefix_error (error, _ ("Cannot open “%s”: "), database->name);
      return FALSE;
    }
  strata_load_add_run (load, directory, name);
  hpc_add_summary (database, hpc_add_threads (database));
  hpc_add_thread_values (database);
  if (!hpc_add_traces (database, load->cancellable, error))
    return FALSE;
  hpc_mark_measured (database);
  return TRUE;
}

const StrataReader strata_hpctoolkit_reader = { recognize, read_database };
