/* The value of a function, a call fragment or the whole program in each thread, in the order of the ranks. */
#include "analysis/code/paths.h"
#include "analysis/ranks/list.h"
#include "analysis/ranks/population.h"
#include "analysis/views/grouping.h"
#include "profile/text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return g_strdup (strata_profile_get_thread (strata_table_get_profile (table), key)->label);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  return g_strdup_printf ("THREAD_INDEX == %u", (guint) key);
}

/* A location such as "solve:21" stands for its function. */
static char *
dup_function_name (StrataPaths *paths, const char *location, GError **error)
{
  g_autofree char *name = g_strstrip (g_strdup (location));
  char *colon = strrchr (name, ':');
  g_autoptr (GArray) found = strata_paths_find_functions (paths, name);

  if (found->len > 0)
    return g_steal_pointer (&name);
  if (colon != NULL && g_ascii_string_to_unsigned (colon + 1, 10, 0, G_MAXUINT, NULL, NULL))
    {
      *colon = '\0';

      g_autoptr (GArray) around = strata_paths_find_functions (paths, name);
      if (around->len > 0)
        return g_steal_pointer (&name);
    }
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("There is no function “%s”."), location);
  return NULL;
}

static GStrv
resolve_selection (const StrataViewRequest *request, GError **error)
{
  StrataPaths *paths =
      strata_paths_get (strata_query_get_profile (request->query), strata_query_get_settings (request->query));
  g_auto (GStrv) names = g_new0 (char *, g_strv_length ((GStrv) request->selection) + 1);

  for (guint i = 0; request->selection[i] != NULL; i++)
    if ((names[i] = dup_function_name (paths, request->selection[i], error)) == NULL)
      return NULL;
  return g_steal_pointer (&names);
}

/* The totals of the events whose stack passes the filter function @test. */
static StrataTotals *
sum_selection (const StrataViewRequest *request, const char *test, GStrv names, GError **error)
{
  g_autoptr (GString) filter = g_string_new (NULL);

  for (GStrv name = names; *name != NULL; name++)
    {
      g_autofree char *quoted = strata_text_quote (*name);

      g_string_append_printf (filter, "%s%s%s%s", name == names ? test : ",", name == names ? "(" : " ", quoted,
                              name[1] == NULL ? ")" : "");
    }

  g_autoptr (StrataQuery) query = strata_query_narrow (request->query, filter->str, error);
  return query != NULL ? strata_totals_by_thread (query, request->cancellable, error) : NULL;
}

static StrataTable *
list_threads (StrataQuery *query, const StrataTotals *population)
{
  static const StrataRowKind thread_rows = { "thread", dup_name, dup_filter };
  const StrataProfile *profile = strata_query_get_profile (query);
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (gint64 thread = 0; thread < profile->threads->len; thread++)
    for (guint metric = 0; metric < profile->metrics->len; metric++)
      if (population->sums[metric] != NULL && population->sums[metric][thread] != 0)
        {
          g_array_append_val (threads, thread);
          break;
        }

  StrataTable *table = strata_table_new (query, &thread_rows, threads->len);
  for (guint row = 0; row < table->n_rows; row++)
    table->keys[row] = g_array_index (threads, gint64, row);
  return table;
}

static StrataColumn *
add_metric (StrataTable *table, const StrataTotals *totals, guint metric, char flavor)
{
  gint64 *values = g_new (gint64, table->n_rows + 1);

  for (guint row = 0; row < table->n_rows; row++)
    values[row] = totals->sums[metric][table->keys[row]];
  values[table->n_rows] = strata_totals_get_total (totals, metric);
  return strata_table_take_metric (table, strata_profile_get_metric (strata_table_get_profile (table), metric), flavor,
                                   values);
}

/* Each thread against the mean, so that the greatest is the imbalance. */
static void
add_ratio (StrataTable *table, const StrataColumn *source, const StrataTotals *population)
{
  const gint64 *counted =
      population->sums[source->metric - strata_profile_get_metric (strata_table_get_profile (table), 0)];
  StrataColumn *column =
      strata_table_add_column (table, "of-mean", _ ("Times the Mean"), STRATA_UNIT_RATIO, STRATA_COLUMN_NO_SHARE);
  guint n_counted = 0;

  for (guint row = 0; row < table->n_rows; row++)
    n_counted += counted[table->keys[row]] != 0;
  for (guint row = 0; row < table->n_rows; row++)
    column->reals[row] = counted[table->keys[row]] != 0 ? strata_table_get_share (table, source, row) * n_counted : NAN;
}

static void
add_attributes (StrataTable *table)
{
  const StrataColumnFlags flags = STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN;
  const StrataProfile *profile = strata_table_get_profile (table);
  StrataColumn *ranks = strata_table_add_column (table, "rank", _ ("Rank"), STRATA_UNIT_NUMBER, flags);
  StrataColumn *tids = strata_table_add_column (table, "tid", _ ("Thread ID"), STRATA_UNIT_NUMBER, flags);

  for (guint row = 0; row < table->n_rows; row++)
    {
      const StrataThread *thread = strata_profile_get_thread (profile, table->keys[row]);

      ranks->values[row] = strata_profile_get_process (profile, thread->process)->pid;
      tids->values[row] = thread->tid;
    }
}

static StrataTable *
compute_ranks (const StrataViewRequest *request, GError **error)
{
  g_auto (GStrv) names = resolve_selection (request, error);
  g_autoptr (StrataTotals) population =
      names != NULL ? strata_population_compute (request->query, request->cancellable, error) : NULL;
  g_autoptr (StrataTotals) inclusive = population != NULL ? sum_selection (request, "HAS_CALLS", names, error) : NULL;
  g_autoptr (StrataTotals) exclusive = NULL;

  if (inclusive == NULL || (*names != NULL && (exclusive = sum_selection (request, "ENDS_WITH", names, error)) == NULL))
    return NULL;

  StrataTable *table = list_threads (request->query, population);
  for (guint metric = 0; metric < strata_table_get_profile (table)->metrics->len; metric++)
    if (inclusive->sums[metric] != NULL)
      {
        add_metric (table, inclusive, metric, 'i');
        if (exclusive != NULL)
          add_metric (table, exclusive, metric, 'e');
      }

  const StrataColumn *leading = strata_table_find_leading_column (table);
  if (leading != NULL)
    add_ratio (table, leading, population);
  add_attributes (table);

  g_autofree char *subject = g_strjoinv (" → ", names);
  if (*names != NULL)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "ranks-subject",
                         _ ("These are the values of “%s”."), subject);
  return table;
}

const StrataView strata_ranks_view = { "ranks",
                                       N_ ("Ranks"),
                                       STRATA_SECTION_BREAKDOWN,
                                       STRATA_ALL_KINDS,
                                       compute_ranks,
                                       strata_profile_has_ranks,
                                       .takes_selection = TRUE };
