/* The binary files of version 3. Each has a common header and one of its own, which places two regions. */
#pragma once

#include "readers/hpctoolkit/versions.h"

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
/* Call it while the database's threads are still in the order of threads.db. */
gboolean hpc_read_plot (HpcDatabase *database, const HpcExperiment *experiment, GError **error);
