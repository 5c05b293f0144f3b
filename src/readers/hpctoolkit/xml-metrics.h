/* The metrics of experiment.xml. It lists a column for each statistic and flavour of a measured metric, such as
 * "CPUTIME (usec):Max (I)"; this finds the measured metrics and what each column says about them. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* A Metric element. Its strings are interned. */
typedef struct
{
  guint32 id;
  const char *name;
  const char *kind;   /* "raw", "final", "derived-incr" or "derived" */
  const char *flavor; /* "inclusive", "exclusive" or "nil" */
  gboolean hidden;
  gboolean computed; /* it has a formula instead of values */
  double period;
} HpcDeclaredMetric;

/* Call it once, with all HpcDeclaredMetric. */
void hpc_declare_metrics (HpcDatabase *database, const GArray *declared);
/* A MetricDB element: a column of the values for each thread. */
void hpc_declare_thread_column (HpcDatabase *database, guint32 id, const char *name);
