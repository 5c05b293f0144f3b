#include "chart/timeline/bins.h"
#include "chart/timeline/lane-events.h"
#include "scenes.h"

/* What one thread's events of one kind add to each bin and category, worked out an event and a bin at a time. */
static double *
bin_naively (const StrataEvents *events, guint32 thread, const StrataBins *bins)
{
  double *weights = g_new0 (double, (gsize) bins->n_bins *STRATA_N_ACTIVITIES);
  gint64 length = (gint64) 1 << bins->shift;

  for (StrataEventId id = 0; id < strata_events_count (events); id++)
    {
      gint64 end = strata_events_get (events, id, STRATA_FIELD_TIME);
      gint64 start = end - strata_events_get (events, id, STRATA_FIELD_DURATION)
                     - (events->kind == STRATA_KIND_CLOCK ? strata_events_get (events, id, STRATA_FIELD_AMOUNT) : 0);
      gint64 category = strata_events_get (events, id, STRATA_FIELD_CATEGORY);

      for (gint64 bin = 0; strata_events_get (events, id, STRATA_FIELD_THREAD) == thread && bin < bins->n_bins; bin++)
        {
          gint64 from = (bins->first_bin + bin) * length;

          weights[bin * STRATA_N_ACTIVITIES + category] +=
              (double) MAX (MIN (MAX (end, start + 1), from + length) - MAX (start, from), 0);
        }
    }
  return weights;
}

static void
assert_track (const StrataLanes *lanes, const StrataBins *bins, guint32 lane, StrataKind kind)
{
  g_autofree double *expected = bin_naively (lanes->events[kind], strata_lanes_get (lanes, lane)->id, bins);
  const StrataCells *cells = strata_bins_get_track (bins, STRATA_TRACK (lane, kind, FALSE));
  guint next = 0;

  for (guint i = 0; i < bins->n_bins * STRATA_N_ACTIVITIES; i++)
    if (expected[i] > 0)
      {
        g_assert_cmpuint (next, <, cells->n_cells);
        g_assert_cmpuint (cells->cells[next].bin * STRATA_N_ACTIVITIES + cells->cells[next].key, ==, i);
        g_assert_cmpfloat (cells->cells[next++].weight, ==, expected[i]);
      }
  g_assert_cmpuint (next, ==, cells->n_cells);
}

static void
test_any_zoom_equals_the_naive_sums (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new_random (7, 2 * STRATA_CHUNK_SIZE);
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataLanes) lanes = strata_lanes_new (query, NULL, NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);
  StrataBinCache *cache = strata_bin_cache_new (lanes, (StrataRange){ -1000 * MS, 2000 * MS });

  g_assert_cmpuint (lanes->lanes->len, ==, 4);
  for (guint round = 0; round < 12; round++)
    {
      gint64 length = 1000 * MS >> round, start = g_rand_int_range (rand, 0, (gint32) (1000 * MS - length + 1));
      guint32 first = g_rand_int_range (rand, 0, 3);
      g_autoptr (StrataBins) bins =
          strata_bins_compute (lanes, cache, first, 2, 1, (StrataRange){ start, start + length }, 24, NULL);

      for (StrataKind kind = STRATA_KIND_CLOCK; kind <= STRATA_KIND_WAIT; kind++)
        assert_track (lanes, bins, first + kind % 2, kind);
    }
  strata_bin_cache_free (cache);
}

static void
test_cancelled_summary_is_not_kept (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new_random (8, 500);
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataLanes) lanes = strata_lanes_new (query, NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  StrataRange run = { 0, 1000 * MS };
  StrataBinCache *cache = strata_bin_cache_new (lanes, (StrataRange){ 0, 2000 * MS });

  g_cancellable_cancel (cancellable);
  g_assert_null (strata_bins_compute (lanes, cache, 0, 4, 1, run, 50, cancellable));

  g_autoptr (StrataBins) bins = strata_bins_compute (lanes, cache, 0, 4, 1, run, 50, NULL);
  assert_track (lanes, bins, 0, STRATA_KIND_IO);
  strata_bin_cache_free (cache);
}

/* The chunks are tiny and half of their events are filtered out, so their bounds say little about what they hold. */
static void
test_lanes_have_every_thread_and_category (void)
{
  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (StrataProfile) profile = test_profile_new ();
      guint threads = 0, categories = 0, found = 0;

      for (guint chunk = 0; chunk < 6; chunk++)
        {
          TestEvent calls[2];

          for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
            {
              guint thread = g_rand_int_range (rand, 0, 4), category = g_rand_int_range (rand, 0, 4);
              guint is_kept = g_rand_boolean (rand);

              calls[i] =
                  TEST_EVENT (F (TIME) = 100, F (DURATION) = 9 * is_kept, F (THREAD) = thread, F (CATEGORY) = category);
              threads |= is_kept << thread;
              categories |= is_kept << category;
            }
          test_profile_add_events (profile, STRATA_KIND_IO, calls, G_N_ELEMENTS (calls));
        }

      g_autoptr (StrataQuery) query = test_query_new (profile, "LATENCY > 5ns");
      g_autoptr (StrataLanes) lanes = strata_lanes_new (query, NULL, NULL);
      for (guint lane = 0; lane < lanes->lanes->len; lane++)
        found |= 1U << strata_lanes_get (lanes, lane)->id;
      g_assert_cmphex (found, ==, threads);
      g_assert_cmphex (lanes->categories[STRATA_KIND_IO], ==, categories);
    }
}

static StrataLanes *
lanes_with_calls (void)
{
  const TestEvent calls[] = {
    TEST_EVENT (F (TIME) = 100, F (DURATION) = 10),
    TEST_EVENT (F (TIME) = 150, F (THREAD) = 1),
    TEST_EVENT (F (TIME) = 300, F (DURATION) = 50),
    TEST_EVENT (F (TIME) = 200),
    TEST_EVENT (F (TIME) = 200),
  };
  g_autoptr (StrataProfile) profile = test_profile_new ();

  test_profile_add_events (profile, STRATA_KIND_IO, calls, G_N_ELEMENTS (calls));

  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  return strata_lanes_new (query, NULL, NULL);
}

static void
test_nearest_event_within_reach (void)
{
  g_autoptr (StrataLanes) lanes = lanes_with_calls ();
  guint32 track = STRATA_TRACK (0, STRATA_KIND_IO, FALSE);

  g_assert_cmpuint (strata_lanes_find_event (lanes, track, 260, 100).id, ==, 2);
  g_assert_cmpint (strata_lanes_find_event (lanes, track, 104, 5).time.start, ==, 90);
  g_assert_null (strata_lanes_find_event (lanes, track, 150, 5).events);
}

static void
test_steps_visit_each_event_of_a_track (void)
{
  static const StrataEventId by_time[] = { 0, 3, 4, 2 };
  g_autoptr (StrataLanes) lanes = lanes_with_calls ();
  StrataLaneEvent at = { .track = STRATA_TRACK (0, STRATA_KIND_IO, FALSE) };

  for (guint i = 0; i < 4; i++)
    {
      at = strata_lanes_step (lanes, &at, TRUE);
      g_assert_nonnull (at.events);
      g_assert_cmpuint (at.id, ==, by_time[i]);
    }
  g_assert_null (strata_lanes_step (lanes, &at, TRUE).events);
  for (guint i = 3; i-- > 0;)
    {
      at = strata_lanes_step (lanes, &at, FALSE);
      g_assert_cmpuint (at.id, ==, by_time[i]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/bins/any-zoom-equals-the-naive-sums", test_any_zoom_equals_the_naive_sums);
  g_test_add_func ("/bins/cancelled-summary-is-not-kept", test_cancelled_summary_is_not_kept);
  g_test_add_func ("/lanes/have-every-thread-and-category", test_lanes_have_every_thread_and_category);
  g_test_add_func ("/events/nearest-within-reach", test_nearest_event_within_reach);
  g_test_add_func ("/events/steps-visit-each-of-a-track", test_steps_visit_each_event_of_a_track);
  return g_test_run ();
}
