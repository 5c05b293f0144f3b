#include "readers/hpctoolkit/summary.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A metric's total takes about this many bits. That keeps a double's precision, and leaves room to add runs. */
#define TOTAL_BITS 52
#define GREATEST_SUM 0x1p62

/* The unit is in parentheses at the end of the name, as in "CPUTIME (sec)". */
static const char *
find_unit_name (StrataProfile *profile, const char *name)
{
  const char *open = strrchr (name, '(');

  if (open == NULL || !g_str_has_suffix (name, ")"))
    return NULL;

  g_autofree char *unit = g_strndup (open + 1, strlen (open) - 2);
  return strata_profile_intern (profile, unit);
}

static void
rescale (StrataEvents *summary, StrataMetric *metric, double scale)
{
  g_autofree gint64 *amounts = g_new (gint64, STRATA_CHUNK_SIZE);

  for (guint i = 0; i < summary->chunks->len; i++)
    {
      StrataChunk *chunk = g_ptr_array_index (summary->chunks, i);

      strata_chunk_read (chunk, STRATA_FIELD_AMOUNT, amounts);
      for (guint row = 0; row < chunk->n_events; row++)
        if (strata_chunk_get (chunk, STRATA_FIELD_CATEGORY, row) == metric->first_category)
          amounts[row] = llround ((double) amounts[row] * (metric->scale / scale));
      strata_chunk_set (chunk, STRATA_FIELD_AMOUNT, amounts);
    }
  metric->scale = scale;
}

/* A name must not be mistaken for a metric of another kind, or for a key that every row of a report has. */
static const char *
choose_id (StrataProfile *profile, const char *name)
{
  const StrataMetric *known = strata_profile_find_metric (profile, name);
  gboolean reserved = *name == '\0' || g_str_equal (name, "name") || g_str_equal (name, "children");

  if (reserved || (known != NULL && known->unit != STRATA_UNIT_OTHER))
    return strata_profile_intern_printf (profile, "hpc:%s", name);
  return name;
}

/* @size is the sum of the absolute values. A database that was opened earlier may have the metric already. */
static void
add_metric (StrataProfile *profile, StrataEvents *summary, HpcMetric *source, double size)
{
  const char *id = choose_id (profile, source->name);
  StrataMetric *metric = strata_profile_find_metric (profile, id);
  double scale = size > 0 ? ldexp (1, ilogb (size) - TOTAL_BITS) : DBL_MIN;

  if (metric == NULL)
    {
      guint category = 0;

      for (guint i = 0; i < profile->metrics->len; i++)
        category += strata_profile_get_metric (profile, i)->kind == STRATA_KIND_VALUE;

      StrataMetric added = { id,
                             source->name,
                             STRATA_UNIT_OTHER,
                             STRATA_KIND_VALUE,
                             STRATA_MEASURE_AMOUNT,
                             category,
                             category,
                             .secondary = TRUE,
                             .recorded = TRUE,
                             scale,
                             find_unit_name (profile, id) };
      g_array_append_val (profile->metrics, added);
      metric = strata_profile_get_metric (profile, profile->metrics->len - 1);
    }
  else if (scale > metric->scale)
    rescale (summary, metric, scale);

  /* An accumulator means something only when it is divided by a count. */
  if (size > 0 && !source->hidden && strstr (id, "_ACUMU") == NULL)
    metric->secondary = FALSE;
  source->index = strata_profile_get_metric_index (profile, metric);
}

/* What the CPU measured comes first, then all GPU time, its parts, and the GPU's other metrics. */
static int
get_precedence (const char *name)
{
  if (name[0] != 'G' || !g_ascii_isupper (name[1]))
    return 0;
  return g_str_has_prefix (name, "GPUOP") ? 1 : g_str_has_suffix (name, "(sec)") ? 2 : 3;
}

/* Version 4 lists its metrics in no order at all. */
static int
compare_metrics (gconstpointer first, gconstpointer second)
{
  const char *a = (*(HpcMetric *const *) first)->name, *b = (*(HpcMetric *const *) second)->name;

  if (get_precedence (a) != get_precedence (b))
    return get_precedence (a) - get_precedence (b);
  return get_precedence (a) > 0 ? strcmp (a, b) : 0;
}

static void
add_metrics (HpcDatabase *database, StrataEvents *summary)
{
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  g_autofree double *sizes = g_new0 (double, database->metrics->len + 1);

  for (guint32 cell = 0; cell < database->summary.keys.len; cell++)
    {
      double own = hpc_value_table_get_exclusive (&database->summary, cell, database->precision);

      sizes[database->summary.keys.pairs[cell].b] += isnan (own) ? 0 : fabs (own);
    }
  for (guint i = 0; i < database->metrics->len; i++)
    g_ptr_array_add (order, hpc_database_get_metric (database, i));
  g_ptr_array_sort (order, compare_metrics);
  for (guint i = 0; i < order->len; i++)
    {
      HpcMetric *metric = g_ptr_array_index (order, i);

      add_metric (database->profile, summary, metric, sizes[metric - hpc_database_get_metric (database, 0)]);
    }
}

gboolean
hpc_append_values (const HpcDatabase *database, const HpcValueTable *value_table, StrataChunkBuilder *builder,
                   guint32 thread)
{
  gboolean consistent = !value_table->has_invalid;
  g_autofree double *sums = g_new0 (double, database->metrics->len + 1);

  for (guint32 cell = 0; cell < value_table->keys.len; cell++)
    {
      StrataPair key = value_table->keys.pairs[cell];
      const StrataMetric *metric =
          strata_profile_get_metric (database->profile, hpc_database_get_metric (database, key.b)->index);
      double amount = round (hpc_value_table_get_exclusive (value_table, cell, database->precision) / metric->scale);

      if (isnan (amount) || sums[key.b] + fabs (amount) > GREATEST_SUM)
        /* The root need not have a value of its own. */
        consistent &= key.a == HPC_ROOT_CONTEXT && hpc_value_table_find_stored (value_table, key.a, key.b) == 0;
      else if (amount != 0)
        {
          sums[key.b] += fabs (amount);
          strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, (gint64) amount);
          strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY, metric->first_category);
          strata_chunk_builder_set (builder, STRATA_FIELD_STACK, hpc_database_get_context (database, key.a)->stack);
          strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, thread);
          strata_chunk_builder_next (builder);
        }
    }
  strata_chunk_builder_flush (builder);
  return consistent;
}

static void
add_spreads (HpcDatabase *database)
{
  for (guint32 id = 0; id < database->statistic_ids.len; id++)
    {
      StrataPair key = database->statistic_ids.pairs[id];
      const double *stored = (double *) database->statistics->data + (gsize) id * HPC_N_STATISTICS;
      double sum = hpc_value_table_find_stored (&database->summary, key.a, key.b);
      double mean = sum / stored[HPC_STATISTIC_COUNT];
      double variance = stored[HPC_STATISTIC_SQUARES] / stored[HPC_STATISTIC_COUNT] - mean * mean;
      StrataSpread spread = {
        hpc_database_get_context (database, key.a)->stack,
        hpc_database_get_metric (database, key.b)->index,
        sum,
        isfinite (mean) ? mean : NAN,
        isfinite (variance) ? sqrt (MAX (variance, 0)) : NAN,
        /* The least double marks a minimum of no values. */
        fabs (stored[HPC_STATISTIC_MIN]) > 2 * DBL_MIN ? stored[HPC_STATISTIC_MIN] : NAN,
        stored[HPC_STATISTIC_MAX],
      };

      if (sum != 0)
        g_array_append_val (database->profile->spreads, spread);
    }
}

void
hpc_add_summary (HpcDatabase *database, guint32 process)
{
  StrataProfile *profile = database->profile;
  StrataEvents *summary = strata_profile_ensure_events (profile, STRATA_KIND_VALUE, HPC_SUMMARY_FIELDS);
  g_autoptr (StrataChunkBuilder) builder = strata_chunk_builder_new (summary->chunks, process, HPC_SUMMARY_FIELDS);

  add_metrics (database, summary);
  if (!hpc_append_values (database, &database->summary, builder, 0))
    strata_warnings_add (profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_KIND_BIT (STRATA_KIND_VALUE),
                         "values-inconsistent",
                         _ ("Some values in “%s” are not numbers, or are less than the sum of their parts, so totals "
                            "may be wrong. Copy the database again, or run hpcprof again."),
                         database->name);
  if (database->summary.keys.len == 0)
    strata_warnings_add (profile->warnings, STRATA_SEVERITY_WARNING, STRATA_KIND_BIT (STRATA_KIND_VALUE), "no-metrics",
                         _ ("“%s” has no measured values. Measure a longer run, or choose an event with “hpcrun -e”."),
                         database->name);
  add_spreads (database);
}
