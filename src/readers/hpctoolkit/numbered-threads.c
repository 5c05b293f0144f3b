#include "readers/hpctoolkit/numbered-threads.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define FIRST_GPU_STREAM 500

HpcThread
hpc_numbered_thread (HpcDatabase *database, guint32 rank, guint32 number)
{
  gboolean is_gpu = number >= FIRST_GPU_STREAM;
  const char *label =
      strata_profile_intern_printf (database->profile, is_gpu ? _ ("GPU Stream %u") : _ ("Thread %u"), number);

  return (HpcThread){
    rank, -1, is_gpu, number, number, label, .trace_stride = HPC_TRACE_RECORD_SIZE, .time_mask = G_MAXUINT64
  };
}

void
hpc_drop_lone_rank (HpcDatabase *database)
{
  for (guint i = 0; i < database->threads->len; i++)
    if (hpc_database_get_thread (database, i)->rank != 0)
      return;
  for (guint i = 0; i < database->threads->len; i++)
    hpc_database_get_thread (database, i)->rank = -1;
}

void
hpc_check_thread_totals (HpcDatabase *database, const HpcValueTable *value_table)
{
  for (guint32 metric = 0; metric < database->metrics->len; metric++)
    {
      double whole = hpc_value_table_find_stored (&database->summary, HPC_ROOT_CONTEXT, metric);
      double share = hpc_value_table_find_stored (value_table, HPC_ROOT_CONTEXT, metric) / whole;

      if (whole != 0 && fabs (share - 1) > 4 * database->precision)
        {
          strata_warnings_add (database->profile->warnings, STRATA_SEVERITY_WARNING,
                               STRATA_KIND_BIT (STRATA_KIND_VALUE), "threads-incomplete",
                               _ ("The threads of “%s” come to %.4g%% of its %s, so values by rank or thread are "
                                  "incomplete. Copy all of the database’s files."),
                               database->name, 100 * share, hpc_database_get_metric (database, metric)->name);
          return;
        }
    }
}
