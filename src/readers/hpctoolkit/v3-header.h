/* Opens the binary files of version 3. Each has a common header, and one of its own that says where its two regions
 * are. */
#pragma once

#include "readers/hpctoolkit/file.h"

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

typedef struct
{
  guint64 start;
  guint64 size;
} HpcRegion;

typedef struct
{
  guint64 n_nodes;
  guint64 n_metrics;
  guint64 n_threads;
  HpcRegion index; /* in threads.db, the names of the fields */
  HpcRegion data;
  guint8 rest[32]; /* what follows the regions */
} HpcV3Header;

/* Checks the headers, and that both regions lie within the file. */
HpcFile *hpc_open_v3 (const HpcExperiment *experiment, HpcV3File which, HpcV3Header *header, GError **error);
/* The name that a file has if experiment.xml gives none. */
const char *hpc_get_usual_v3_name (HpcV3File which);
