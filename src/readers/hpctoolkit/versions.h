/* The readers of each version's files. Damage that leaves something to show becomes a warning. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* Version 4. */

/* Returns the names of the kinds of identifier that threads have, or NULL with @error set. */
GPtrArray *hpc_read_meta (HpcDatabase *database, GCancellable *cancellable, GError **error);
/* profile.db, cct.db and trace.db. */
gboolean hpc_read_v4_data (HpcDatabase *database, GPtrArray *kind_names, GCancellable *cancellable, GError **error);
/* Opens a file of version 4, and checks its tag and its version. */
HpcFile *hpc_open_v4 (HpcDatabase *database, const char *name, const char *tag, GError **error);
gboolean hpc_check_footer (HpcFile *file, const char *footer, GError **error);
gboolean hpc_fail_development_format (const char *years, GError **error);

/* Versions 2 and 3. */

typedef enum
{
  HPC_V3_SUMMARY,
  HPC_V3_TRACE,
  HPC_V3_PLOT,
  HPC_V3_THREADS,
  HPC_N_V3_FILES
} HpcV3File;

/* What experiment.xml says about the files beside it. */
typedef struct
{
  gboolean is_v3;
  const char *v3_paths[HPC_N_V3_FILES]; /* NULL for one that it does not name */
} HpcExperiment;

gboolean hpc_read_experiment (HpcDatabase *database, HpcExperiment *experiment, StrataLoad *load, GError **error);
/* Metric and trace files, loose or merged. */
void hpc_read_v2_files (HpcDatabase *database);
gboolean hpc_read_v3_files (HpcDatabase *database, const HpcExperiment *experiment, GCancellable *cancellable,
                            GError **error);
/* A thread as versions 2 and 3 name it. */
HpcThread hpc_numbered_thread (HpcDatabase *database, guint32 rank, guint32 number);
/* Forgets the ranks if all are 0, as they are without MPI. */
void hpc_drop_lone_rank (HpcDatabase *database);
/* Warns if the threads' values at the root, which @costs holds, do not come to those of the summary. */
void hpc_check_thread_totals (HpcDatabase *database, const HpcCosts *costs);
