#include "readers/hpctoolkit/xml-metrics.h"

/* Several columns hold the same sum or count. The first of each that a file has is used. */
static const struct
{
  const char *suffix;
  HpcStatistic statistic;
} suffixes[] = {
  { ":Sum", HPC_STATISTIC_SUM },
  { ":Mean", HPC_STATISTIC_SUM },
  { ":StdDev", HPC_STATISTIC_SUM },
  { ":CfVar", HPC_STATISTIC_SUM },
  { ":Mean:num-src", HPC_STATISTIC_COUNT },
  { ":StdDev:num-src", HPC_STATISTIC_COUNT },
  { ":CfVar:num-src", HPC_STATISTIC_COUNT },
  { ":StdDev:accum2", HPC_STATISTIC_SQUARES },
  { ":CfVar:accum2", HPC_STATISTIC_SQUARES },
  { ":Min", HPC_STATISTIC_MIN },
  { ":Max", HPC_STATISTIC_MAX },
};

static gboolean
cut_suffix (char *text, const char *suffix)
{
  gboolean found = g_str_has_suffix (text, suffix);

  if (found)
    text[strlen (text) - strlen (suffix)] = '\0';
  return found;
}

static guint32
find_metric (const HpcDatabase *database, const char *name)
{
  for (guint32 i = database->metrics->len; i-- > 0;)
    if (g_str_equal (hpc_database_get_metric (database, i)->name, name))
      return i;
  return STRATA_NONE;
}

static void
declare_metric (HpcDatabase *database, const HpcDeclaredMetric *declared, StrataInterner *seen)
{
  g_autofree char *name = g_strdup (declared->name);
  gboolean raw = g_str_equal (declared->kind, "raw");
  HpcColumn column = { .statistic = HPC_STATISTIC_SUM, .factor = raw && declared->period > 0 ? declared->period : 1 };

  cut_suffix (name, " (I)");
  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (cut_suffix (name, suffixes[i].suffix))
      {
        column.statistic = suffixes[i].statistic;
        break;
      }

  column.metric = find_metric (database, name);
  if (column.metric == STRATA_NONE && column.statistic == HPC_STATISTIC_SUM)
    {
      column.metric = hpc_database_add_metric (database, name);
      hpc_database_get_metric (database, column.metric)->hidden = declared->hidden;
      hpc_database_get_metric (database, column.metric)->is_exclusive =
          raw && !g_str_equal (declared->flavor, "inclusive");
    }

  guint32 n_seen = seen->len;
  if (column.metric != STRATA_NONE && strata_interner_add (seen, column.metric, column.statistic) == n_seen)
    hpc_columns_add (database->summary_columns, declared->id, column);
}

void
hpc_declare_metrics (HpcDatabase *database, const GArray *declared)
{
  g_auto (StrataInterner) seen = { 0 };

  /* Twice, because a statistic may come before its metric's sum. Exclusive values follow from the inclusive ones. */
  for (guint i = 0; i < 2 * declared->len; i++)
    {
      const HpcDeclaredMetric *metric = &g_array_index (declared, HpcDeclaredMetric, i % declared->len);
      gboolean has_inclusive_column = g_str_equal (metric->flavor, "exclusive") && !g_str_equal (metric->kind, "raw");

      if (!metric->computed && !g_str_equal (metric->kind, "derived") && !has_inclusive_column
          && !g_str_has_suffix (metric->name, " (E)"))
        declare_metric (database, metric, &seen);
    }
}

void
hpc_declare_thread_column (HpcDatabase *database, guint32 id, const char *name)
{
  g_autofree char *measured = g_strdup (name);
  guint32 metric = cut_suffix (measured, " (I)") ? find_metric (database, measured) : STRATA_NONE;

  if (metric != STRATA_NONE && !hpc_database_get_metric (database, metric)->is_exclusive)
    hpc_columns_add (database->thread_columns, id, (HpcColumn){ metric, HPC_STATISTIC_SUM, 1 });
}
