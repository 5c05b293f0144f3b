/* Every view of random events, against a reference that looks at one event at a time. */
#include "analysis/catalog.h"
#include "analysis/query/heap-curve.h"
#include "views/checks.h"

#define N_EVENTS 5000

#define FOR_EACH_EVENT(events, id)                                                                                     \
  for (guint chunk = 0; chunk < (events)->chunks->len; chunk++)                                                        \
    for (StrataEventId id = STRATA_EVENT_ID (chunk, 0);                                                                \
         id < STRATA_EVENT_ID (chunk, ((StrataChunk *) g_ptr_array_index ((events)->chunks, chunk))->n_events); id++)
#define GET(field) strata_events_get (events, id, STRATA_FIELD_##field)

/* The views of code and of ranks have property tests of their own. */
static const StrataView *const *
list_event_views (void)
{
  static GPtrArray *views;

  if (views != NULL)
    return (const StrataView *const *) views->pdata;
  views = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  for (const StrataView *const *view = strata_views (); *view != NULL; view++)
    if ((*view)->section != STRATA_SECTION_CODE && *view != &strata_ranks_view)
      g_ptr_array_add (views, (gpointer) *view);
  return (const StrataView *const *) views->pdata;
}

static gint64
measure_naively (const StrataEvents *events, StrataEventId id, StrataMeasure measure, StrataRange range)
{
  gint64 inside = GET (TIME) >= range.start && GET (TIME) < range.end;
  gint64 overlap = MAX (0, MIN (GET (TIME), range.end) - MAX (GET (TIME) - GET (DURATION), range.start));
  const gint64 measures[STRATA_N_MEASURES] = { inside, overlap, inside * GET (AMOUNT), inside * GET (AMOUNT) + overlap,
                                               inside * GET (LEAKED) };

  return measures[measure];
}

static gint64
sum_naively (StrataProfile *profile, const StrataMetric *metric, StrataRange range, gint64 left_out_thread)
{
  const StrataEvents *events = strata_profile_find_events (profile, metric->kind);
  gint64 sum = 0;

  FOR_EACH_EVENT (events, id)
  {
    if (GET (CATEGORY) >= metric->first_category && GET (CATEGORY) <= metric->last_category
        && GET (THREAD) != left_out_thread)
      sum += measure_naively (events, id, metric->measure, range);
  }
  return sum;
}

static StrataRange
random_range (GRand *rand)
{
  gint64 start = g_rand_int_range (rand, 0, 900 * MS);

  return (StrataRange){ start, start + g_rand_int_range (rand, 1, 500 * MS) };
}

static StrataProfile *
random_profile (guint32 seed, guint n_events)
{
  StrataProfile *profile = test_profile_new_random (seed, n_events);
  StrataSpan collection = { STRATA_SPAN_GC, .number = 1, .start = 100 * MS, .end = 300 * MS };

  add_sample (profile, 0, 400 * MS, 0, 0);
  add_sample (profile, 400 * MS, 900 * MS, 0, 0);
  g_array_append_val (profile->spans, collection);
  return profile;
}

/* Without spans, the overview has the process's own counts, which its ticks only estimate. */
static gboolean
sums_events (const StrataTable *table)
{
  return !g_str_equal (table->view->id, "overview");
}

/* Returns how many metrics were checked. */
static guint
assert_totals (const StrataTable *table, const gint64 *expected)
{
  const StrataProfile *profile = strata_query_get_profile (table->query);
  guint n_checked = 0;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);
      gint64 sum = 0;

      if (column->metric == NULL)
        continue;
      for (guint row = 0; row < table->n_rows; row++)
        sum += column->values[row];
      g_assert_cmpint (column->values[table->n_rows], ==,
                       expected[column->metric - strata_profile_get_metric (profile, 0)]);
      g_assert_cmpint (column->values[table->n_rows], ==, sum);
      n_checked++;
    }
  return n_checked;
}

static void
test_all_views_have_the_reference_total (void)
{
  for (guint32 seed = 0; seed < 4; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (StrataProfile) profile = random_profile (seed, N_EVENTS);
      g_autofree char *filter = g_strdup_printf ("THREAD_INDEX != %u", seed);
      StrataRange range = seed > 0 ? random_range (rand) : STRATA_ALL_TIME;
      g_autoptr (StrataQuery) query = strata_query_new (profile, filter, range, NULL, NULL, NULL);
      g_autofree gint64 *expected = g_new (gint64, profile->metrics->len);
      guint n_views = 0;

      for (guint i = 0; i < profile->metrics->len; i++)
        expected[i] = sum_naively (profile, strata_profile_get_metric (profile, i), range, seed);
      for (const StrataView *const *view = list_event_views (); *view != NULL; view++)
        {
          g_autoptr (StrataTable) table = test_view_compute (query, (*view)->id);

          if (sums_events (table))
            n_views += assert_totals (table, expected) > 0;
        }
      g_assert_cmpuint (n_views, >=, 20);
    }
}

/* Returns FALSE if the row has no filter. */
static gboolean
assert_filter_keeps_row (const StrataTable *table, guint row)
{
  g_autofree char *filter = strata_table_dup_filter (table, row);
  g_autoptr (StrataQuery) query = strata_query_narrow (table->query, filter, NULL, NULL);

  g_assert_nonnull (query);
  if (filter == NULL)
    return FALSE;

  g_autoptr (StrataTable) kept = test_view_compute (query, "processes");
  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);

      if (column->metric != NULL && column->values[row] != test_table_get (kept, NULL, column->id))
        g_error ("In “%s”, the filter “%s” does not keep just its row's %s", table->view->id, filter, column->id);
    }
  return TRUE;
}

static void
test_a_rows_filter_keeps_just_that_row (void)
{
  g_autoptr (StrataProfile) profile = random_profile (7, 300);
  guint n_checked = 0;

  for (const StrataView *const *view = list_event_views (); *view != NULL; view++)
    {
      g_autoptr (StrataTable) table = view_of (profile, (*view)->id);

      for (guint row = 0; row < table->n_rows && sums_events (table); row += 1 + table->n_rows / 30)
        n_checked += assert_filter_keeps_row (table, row);
    }
  g_assert_cmpuint (n_checked, >, 200);
}

static void
test_adjacent_ranges_add_up (void)
{
  g_autoptr (StrataProfile) profile = random_profile (11, N_EVENTS);
  g_autoptr (StrataTable) whole = view_of (profile, "threads");
  /* The cut is the very moment at which an event ends. */
  gint64 cut = strata_events_get (strata_profile_find_events (profile, STRATA_KIND_IO), 17, STRATA_FIELD_TIME);
  g_autoptr (StrataTable) before = view_of_range (profile, "threads", 0, cut);
  g_autoptr (StrataTable) after = view_of_range (profile, "threads", cut, 1000 * MS);

  for (guint i = 0; i < profile->metrics->len; i++)
    {
      const char *id = strata_profile_get_metric (profile, i)->id, *row = "Thread 2 (102)";

      g_assert_cmpint (test_table_get (before, row, id) + test_table_get (after, row, id), ==,
                       test_table_get (whole, row, id));
    }
}

static void
test_stack_names_are_distinct (void)
{
  g_autoptr (StrataProfile) profile = random_profile (3, N_EVENTS);
  g_autoptr (StrataTable) stacks = view_of (profile, "io-stacks");
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_assert_cmpuint (stacks->n_rows, >, 1000);
  for (guint row = 0; row < stacks->n_rows; row++)
    g_assert_true (g_hash_table_add (names, strata_table_dup_name (stacks, row)));
}

static gint64
size_heap_naively (const StrataEvents *events, gint64 time)
{
  gint64 bytes = 0;

  FOR_EACH_EVENT (events, id)
  {
    if (GET (TIME) <= time && (GET (LEAKED) > 0 || time < GET (TIME) + GET (LIFETIME)))
      bytes += GET (AMOUNT);
  }
  return bytes;
}

static void
test_heap_curve_is_the_live_blocks (void)
{
  g_autoptr (StrataProfile) profile = random_profile (5, 300);
  g_autoptr (StrataQuery) query = strata_query_new (profile, NULL, (StrataRange){ 0, 600 * MS }, NULL, NULL, NULL);
  g_autoptr (StrataHeapCurve) curve = strata_heap_curve_compute (query, 0, NULL, NULL);
  g_autoptr (StrataTable) holders = test_view_compute (query, "heap-peak");
  gint64 peak = 0;

  for (guint i = 0; i < curve->points->len; i++)
    {
      StrataHeapPoint point = g_array_index (curve->points, StrataHeapPoint, i);

      g_assert_cmpint (point.bytes, ==,
                       size_heap_naively (strata_profile_find_events (profile, STRATA_KIND_HEAP), point.time));
      peak = point.time < 600 * MS ? MAX (peak, point.bytes) : peak;
    }
  g_assert_cmpint (peak, >, 0);
  g_assert_cmpint (test_table_get (holders, NULL, "heappeakbytes"), ==, peak);
}

static void
test_median_has_half_below_it (void)
{
  g_autoptr (StrataProfile) profile = random_profile (9, N_EVENTS);
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (GPtrArray) details = strata_details_compute (query, NULL, NULL);
  const StrataEvents *events = strata_profile_find_events (profile, STRATA_KIND_WAIT);
  gint64 median = test_table_get (find_detail (details, "waits"), "Median Duration", "number");
  guint n_below = 0, n_up_to = 0;

  FOR_EACH_EVENT (events, id)
  {
    n_below += GET (DURATION) < median;
    n_up_to += GET (DURATION) <= median;
  }
  g_assert_cmpuint (n_below, <, N_EVENTS / 2);
  g_assert_cmpuint (n_up_to, >=, N_EVENTS / 2);
}

static void
touch_every_text (StrataTable *table)
{
  g_autoptr (GPtrArray) details = strata_details_for_row (table, 0, NULL, NULL);

  g_assert_nonnull (details);
  for (guint row = 0; row < MIN (table->n_rows, 20); row++)
    {
      g_autofree char *name = strata_table_dup_name (table, row);

      g_assert_cmpstr (name, !=, "");
      g_free (strata_table_dup_location (table, row));
      for (guint i = 0; i < table->columns->len; i++)
        g_free (strata_table_format_cell (table, g_ptr_array_index (table->columns, i), row));
    }
}

static void
test_every_view_answers_or_is_cancelled (void)
{
  g_autoptr (StrataProfile) empty = test_profile_new (), full = random_profile (1, 100);
  g_autoptr (StrataQuery) query = test_query_new (full, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  for (const StrataView *const *view = list_event_views (); *view != NULL; view++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (StrataTable) of_nothing = view_of (empty, (*view)->id), of_events = view_of (full, (*view)->id);
      g_autoptr (StrataTable) of_no_time = view_of_range (full, (*view)->id, 5000 * MS, 6000 * MS);
      g_autoptr (StrataTable) cancelled = strata_view_compute (*view, query, NULL, cancellable, &error);

      touch_every_text (of_nothing);
      touch_every_text (of_events);
      touch_every_text (of_no_time);
      /* These scan no events, so they finish at once. */
      if (*view != &strata_overview_view && *view != &strata_experiment_view && strata_view_has_data (*view, full))
        g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/views/all-have-the-reference-total", test_all_views_have_the_reference_total);
  g_test_add_func ("/views/a-rows-filter-keeps-just-that-row", test_a_rows_filter_keeps_just_that_row);
  g_test_add_func ("/views/adjacent-ranges-add-up", test_adjacent_ranges_add_up);
  g_test_add_func ("/views/stack-names-are-distinct", test_stack_names_are_distinct);
  g_test_add_func ("/views/heap-curve-is-the-live-blocks", test_heap_curve_is_the_live_blocks);
  g_test_add_func ("/views/median-has-half-below-it", test_median_has_half_below_it);
  g_test_add_func ("/views/every-view-answers-or-is-cancelled", test_every_view_answers_or_is_cancelled);
  return g_test_run ();
}
