/* The functions and the call tree, with each row's mean, deviation, minimum, maximum and imbalance among threads. */
#include "analysis/code/code-table.h"
#include "analysis/code/counted-threads.h"
#include "analysis/code/thread-spread.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define FIRST_STATISTIC (STRATA_STATISTIC_NONE + 1)

static const char *const titles[STRATA_N_STATISTICS] = {
  [STRATA_STATISTIC_IMBALANCE] = N_ ("Imbalance"), [STRATA_STATISTIC_EXCESS] = N_ ("Above Mean"),
  [STRATA_STATISTIC_MEAN] = N_ ("Mean"),           [STRATA_STATISTIC_DEVIATION] = N_ ("Deviation"),
  [STRATA_STATISTIC_MINIMUM] = N_ ("Minimum"),     [STRATA_STATISTIC_MAXIMUM] = N_ ("Maximum"),
};

typedef struct
{
  StrataColumn *columns[STRATA_N_STATISTICS];
} Columns;

/* The statistics of the @leading column are shown, and their titles do not name it. The others are hidden. */
static Columns
add_columns (StrataTable *table, const StrataColumn *source, gboolean leading)
{
  Columns added;

  for (StrataStatistic i = FIRST_STATISTIC; i < STRATA_N_STATISTICS; i++)
    {
      StrataColumnKey key = { source->key.name, source->key.flavor, i };
      g_autofree char *title = g_strdup_printf (_ ("%s of %s"), _ (titles[i]), source->title);
      StrataColumn *column = added.columns[i] =
          strata_table_add_keyed_column (table, &key, leading ? _ (titles[i]) : title, STRATA_UNIT_RATIO,
                                         STRATA_COLUMN_NO_SHARE | (leading ? 0 : STRATA_COLUMN_HIDDEN));

      if (i != STRATA_STATISTIC_IMBALANCE)
        {
          column->unit = source->unit;
          column->unit_name = source->unit_name;
        }
    }
  return added;
}

static void
set_row (const Columns *added, guint row, StrataSpread spread)
{
  const double values[STRATA_N_STATISTICS] = {
    [STRATA_STATISTIC_IMBALANCE] = spread.mean > 0 ? spread.max / spread.mean : NAN,
    [STRATA_STATISTIC_EXCESS] = spread.max < spread.mean ? 0 : spread.max - spread.mean,
    [STRATA_STATISTIC_MEAN] = spread.mean,
    [STRATA_STATISTIC_DEVIATION] = spread.deviation,
    [STRATA_STATISTIC_MINIMUM] = spread.min,
    [STRATA_STATISTIC_MAXIMUM] = spread.max,
  };

  for (StrataStatistic i = FIRST_STATISTIC; i < STRATA_N_STATISTICS; i++)
    added->columns[i]->reals[row] = values[i];
}

/* Uses the statistics that the database stores, and returns whether it used any. They are for one context each, so they
 * do not apply to a row that sums several. */
static gboolean
use_stored (const StrataTable *table, const StrataColumn *source, const Columns *added)
{
  StrataProfile *profile = strata_query_get_profile (table->query);
  StrataPaths *paths = strata_query_get_paths (table->query);
  const guint32 *rows_of_nodes = strata_code_table_get_rows_of_nodes (table);
  gboolean any = FALSE;

  for (guint i = 0; i < profile->spreads->len; i++)
    {
      StrataSpread stored = g_array_index (profile->spreads, StrataSpread, i);
      guint row = stored.stack != STRATA_EMPTY_STACK ? rows_of_nodes[strata_paths_get_node (paths, stored.stack)]
                                                     : table->n_rows;

      if (strata_profile_get_metric (profile, stored.metric) != source->metric || row == STRATA_NONE
          || fabs (strata_table_get_real (table, source, row) - stored.sum) > 2e-5 * fabs (stored.sum))
        continue;

      /* A database need not store them all. */
      G_STATIC_ASSERT (STRATA_STATISTIC_DEVIATION == STRATA_STATISTIC_MEAN + 1
                       && STRATA_STATISTIC_MINIMUM == STRATA_STATISTIC_MEAN + 2
                       && STRATA_STATISTIC_MAXIMUM == STRATA_STATISTIC_MEAN + 3);
      double *figures[] = { &stored.mean, &stored.deviation, &stored.min, &stored.max };
      for (guint figure = 0; figure < G_N_ELEMENTS (figures); figure++)
        if (isnan (*figures[figure]))
          *figures[figure] = added->columns[STRATA_STATISTIC_MEAN + figure]->reals[row];
      set_row (added, row, stored);
      any = TRUE;
    }
  return any;
}

/* The metrics that the table starts with and that have values. Hides all columns but the one that it is sorted by. */
static GPtrArray *
choose_sources (StrataTable *table)
{
  GPtrArray *sources = g_ptr_array_new ();

  for (guint i = 0; i < table->columns->len; i++)
    {
      StrataColumn *column = g_ptr_array_index (table->columns, i);

      if (column->metric != NULL && (column == table->sort || !column->metric->secondary)
          && !strata_table_column_is_empty (table, column)
          && (table->parents == NULL || column->key.flavor == STRATA_FLAVOR_INCLUSIVE))
        g_ptr_array_add (sources, column);
      if (column != table->sort)
        column->flags |= STRATA_COLUMN_HIDDEN;
    }
  return sources;
}

static void
explain (StrataTable *table, guint n_threads, gboolean stored)
{
  if (stored)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "statistics-stored",
                         _ ("These are the statistics that the database stores. Its minimum leaves out the threads "
                            "in which the value is 0, and a deviation below 1%% of the mean is rough."));
  else if (n_threads > 0 && strata_profile_has_job (strata_table_get_profile (table)))
    strata_warnings_add (
        table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "statistics-computed",
        ngettext ("The statistics are over %u rank, without the launcher. Imbalance is the maximum over the mean.",
                  "The statistics are over %u ranks, without the launcher. Imbalance is the maximum over the mean.",
                  n_threads),
        n_threads);
  else if (n_threads > 0)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "statistics-computed",
                         ngettext ("The statistics are over %u thread. Imbalance is the maximum over the mean.",
                                   "The statistics are over %u threads. Imbalance is the maximum over the mean.",
                                   n_threads),
                         n_threads);
  else if (table->n_rows > 0)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "not-recorded",
                         _ ("There are no values for each thread here, so there are no statistics."));
}

static StrataTable *
compute_statistics (const StrataViewRequest *request, GError **error)
{
  StrataQuery *query = request->query;
  const StrataView *base = request->view->data;
  g_autoptr (StrataTable) table =
      base->compute (&(StrataViewRequest){ base, query, request->selection, request->cancellable }, error);
  g_autoptr (GPtrArray) sources = table != NULL ? choose_sources (table) : NULL;
  g_autoptr (GArray) spreads =
      table != NULL ? strata_spread_compute (table, sources, request->cancellable, error) : NULL;

  if (spreads == NULL)
    return NULL;

  gboolean as_stored = table->parents != NULL && strata_query_get_filter (query) == NULL
                       && strata_query_get_profile (query)->runs->len == 1;
  const StrataColumn *leading = table->sort;
  const StrataSpread unknown = { .mean = NAN, .deviation = NAN, .min = NAN, .max = NAN };
  for (guint i = 0; i < spreads->len; i++)
    {
      const StrataColumnSpread *spread = &g_array_index (spreads, StrataColumnSpread, i);
      Columns added = add_columns (table, spread->column, spread->column == leading);

      for (guint row = 0; row <= table->n_rows; row++)
        set_row (&added, row,
                 isnan (strata_table_get_real (table, spread->column, row)) ? unknown
                                                                            : strata_column_spread_get (spread, row));

      gboolean stored = as_stored && use_stored (table, spread->column, &added);
      if (spread->column == leading)
        explain (table, spread->n_threads, stored);
      /* By the ratio alone, a function with a single sample would lead. */
      if (spread->column == leading && table->parents == NULL && spread->n_threads > 0)
        table->sort = added.columns[STRATA_STATISTIC_EXCESS];
    }
  return g_steal_pointer (&table);
}

static gboolean
has_several_threads (const StrataProfile *profile)
{
  if (strata_profile_find_events (profile, STRATA_KIND_VALUE) != NULL)
    return strata_profile_has_ranks (profile);
  return profile->threads->len > 1
         && (strata_profile_find_events (profile, STRATA_KIND_CLOCK) != NULL
             || strata_profile_find_events (profile, STRATA_KIND_COUNTER) != NULL);
}

static gboolean
has_statistics (const StrataProfile *profile)
{
  return profile->spreads->len > 0 || strata_profile_has_ranks (profile);
}

const StrataView strata_imbalance_view = { "imbalance",
                                           N_ ("Imbalance"),
                                           STRATA_SECTION_CODE,
                                           STRATA_ALL_KINDS,
                                           compute_statistics,
                                           has_several_threads,
                                           .data = &strata_functions_view,
                                           .use = STRATA_VIEW_COMMON_WITH_RANKS };
const StrataView strata_statistics_view = {
  "statistics",       N_ ("Statistics"), STRATA_SECTION_CODE,           STRATA_ALL_KINDS,
  compute_statistics, has_statistics,    .data = &strata_calltree_view, .use = STRATA_VIEW_COMMON_WITH_RANKS
};
