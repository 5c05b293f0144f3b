/* Samples, threads, the heap and locks. */
#include "analysis/query/heap-curve.h"
#include "views/checks.h"

static StrataProfile *
two_samples (void)
{
  StrataProfile *profile = test_profile_new ();

  add_sample (profile, 0, 1000, 600, 100)->usage[STRATA_USAGE_MINOR_FAULTS] = 10;
  add_sample (profile, 1000, 2000, 2500, 500)->usage[STRATA_USAGE_MINOR_FAULTS] = 7;
  return profile;
}

static void
test_leftover_fills_real_time (void)
{
  g_autoptr (StrataProfile) profile = two_samples ();
  g_autoptr (StrataTable) overview = view_of (profile, "overview");

  g_assert_cmpint (test_table_get (overview, "Sample 1", "leftover"), ==, 300);
  g_assert_cmpint (test_table_get (overview, "Sample 2", "leftover"), ==, 0);
  g_assert_cmpint (test_table_get (overview, "Sample 2", "nlwp"), ==, 3);
  g_assert_cmpint (test_table_get (overview, NULL, "total"), ==, 4000);
  g_assert_cmpint (test_table_get (overview, NULL, "nlwp"), ==, 2);
  g_assert_cmpint (test_table_get (overview, NULL, "minorfaults"), ==, 17);
  g_assert_cmpint (test_table_get (overview, "Sample 1", "sleep"), ==, STRATA_NOT_RECORDED);
  g_assert_cmpint (test_table_get (overview, NULL, "sleep"), ==, STRATA_NOT_RECORDED);
}

static void
test_range_clips_samples (void)
{
  g_autoptr (StrataProfile) profile = two_samples ();
  g_autoptr (StrataTable) middle = view_of_range (profile, "overview", 500, 1100);

  g_assert_cmpint (test_table_get (middle, "Sample 1", "user"), ==, 300);
  g_assert_cmpint (test_table_get (middle, "Sample 2", "user"), ==, 250);
  g_assert_cmpint (test_table_get (middle, NULL, "duration"), ==, 600);
  for (gint64 cut = 1; cut < 2000; cut += 37)
    {
      g_autoptr (StrataTable) before = view_of_range (profile, "overview", 0, cut);
      g_autoptr (StrataTable) after = view_of_range (profile, "overview", cut, 2000);

      g_assert_cmpint (test_table_get (before, NULL, "minorfaults") + test_table_get (after, NULL, "minorfaults"), ==,
                       17);
      g_assert_cmpint (test_table_get (before, NULL, "total") + test_table_get (after, NULL, "total"), ==, 4000);
    }
}

static void
test_overview_admits_a_filter_it_cannot_apply (void)
{
  g_autoptr (StrataProfile) profile = two_samples ();
  g_autoptr (StrataQuery) by_sample = test_query_new (profile, "SAMPLE_MAP == 2");
  g_autoptr (StrataQuery) by_thread = test_query_new (profile, "THRID == 2");
  g_autoptr (StrataTable) narrowed = test_view_compute (by_sample, "overview");
  g_autoptr (StrataTable) whole = test_view_compute (by_thread, "overview");
  g_autoptr (GPtrArray) details = strata_details_for_sample (by_thread, 0, NULL, NULL);
  g_autoptr (GPtrArray) left_out = strata_details_for_sample (by_sample, 0, NULL, NULL);

  assert_rows (narrowed, "Sample 2");
  g_assert_cmpuint (strata_warnings_get_length (narrowed->warnings), ==, 0);
  assert_rows (whole, "Sample 1|Sample 2");
  g_assert_cmpstr (strata_warnings_get (whole->warnings, 0)->code, ==, "filter-not-applied");
  g_assert_cmpint (test_table_get (find_detail (details, "sample"), "User CPU", "number"), ==, 600);
  assert_rows (find_detail (left_out, "sample"), "Thread States");
}

static void
test_unmeasured_states_are_null (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();

  ADD_EVENTS (profile, IO, IO_CALL (READ, 0, 10, 1, 1, F (THREAD) = 1));

  g_autoptr (StrataTable) threads = view_of (profile, "threads");
  g_assert_cmpint (test_table_get (threads, "Thread 2 (102)", "tid"), ==, 102);
  for (guint state = 0; state < STRATA_N_STATES; state++)
    g_assert_cmpint (test_table_get (threads, "Thread 2 (102)", strata_states[state].id), ==, STRATA_NOT_RECORDED);
}

static void
test_events_fall_in_periods (void)
{
  g_autoptr (StrataProfile) profile = two_samples ();
  StrataSpan collection = { STRATA_SPAN_GC, .number = 1, .start = 900, .end = 1000 };

  g_array_append_val (profile->spans, collection);
  ADD_EVENTS (profile, IO, IO_CALL (READ, 0, 1000, 1, 1), IO_CALL (READ, 0, 1001, 1, 2),
              IO_CALL (READ, 0, 2000 * MS, 1, 4));

  g_autoptr (StrataTable) samples = view_of (profile, "samples"), seconds = view_of (profile, "seconds");
  g_autoptr (StrataTable) collections = view_of (profile, "gcevents");
  g_assert_cmpint (test_table_get (samples, "Sample 1", "ioreadbytes"), ==, 1);
  g_assert_cmpint (test_table_get (samples, "Sample 2", "ioreadbytes"), ==, 2);
  g_assert_cmpint (test_table_get (samples, "<Not in any sample>", "ioreadbytes"), ==, 4);
  assert_rows (seconds, "0–1 s|1–2 s|2–3 s");
  g_assert_cmpint (test_table_get (seconds, "1–2 s", "ioreadtime"), ==, 1);
  g_assert_cmpint (test_table_get (seconds, "2–3 s", "ioreadbytes"), ==, 4);
  g_assert_cmpint (test_table_get (collections, "Collection 1", "ioreadbytes"), ==, 1);
}

static void
test_index_keeps_events_without_a_value (void)
{
  g_autoptr (StrataProfile) profile = test_profile_from_stacks ("main 30");

  ADD_EVENTS (profile, IO, IO_CALL (READ, 0, 10, 1, 100), IO_CALL (READ, 0, 20, 1, 150), IO_CALL (READ, 0, 30, 1, 250));

  g_autoptr (StrataQuery) query = query_with (profile, STRATA_SETTING_INDEX, "IONBYTE / 100");
  g_autoptr (StrataTable) index = test_view_compute (query, "index");
  assert_rows (index, "<Undefined>|1|2");
  g_assert_cmpint (test_table_get (index, "1", "ioreadbytes"), ==, 250);
  g_assert_cmpint (test_table_get (index, "<Undefined>", "totalcpu"), ==, 30);
}

#define BLOCK(category, site, time, size, leaked, lifetime)                                                            \
  TEST_EVENT (F (CATEGORY) = STRATA_HEAP_##category, F (STACK) = test_profile_add_stack (profile, site),               \
              F (TIME) = time, F (AMOUNT) = size, F (LEAKED) = leaked, F (LIFETIME) = lifetime)

/* The heap holds 10 from 100, 110 from 200, 60 from 300, 10 from 400, and 15 from 500. */
static StrataProfile *
small_heap (void)
{
  StrataProfile *profile = test_profile_new ();

  ADD_EVENTS (profile, HEAP, BLOCK (LEAKED_BLOCK, "keep", 100, 10, 10, 1000 * MS - 100),
              BLOCK (FREED_BLOCK, "big", 200, 100, 0, 100), BLOCK (FAILURE, "huge", 250, 1 << 30, 0, 0),
              BLOCK (RELEASE, "drop", 300, 100, 0, 0), BLOCK (FREED_BLOCK, "next", 300, 50, 0, 100),
              BLOCK (LEAKED_BLOCK, "late", 500, 5, 5, 1000 * MS - 500));
  return profile;
}

static void
test_only_allocations_count (void)
{
  g_autoptr (StrataProfile) profile = small_heap ();
  g_autoptr (StrataTable) heap = view_of (profile, "heap"), leaks = view_of (profile, "leaks");
  g_autoptr (StrataTable) sizes = view_of (profile, "heap-sizes");

  assert_rows (heap, "keep|big|next|late");
  assert_rows (leaks, "keep|late");
  g_assert_cmpint (test_table_get (heap, NULL, "heapallocbytes"), ==, 165);
  g_assert_cmpint (test_table_get (leaks, NULL, "heapleakbytes"), ==, 15);
  g_assert_cmpint (test_table_get (sizes, "65–128 B", "heapalloccnt"), ==, 1);
  g_assert_cmpuint (sizes->n_rows, ==, 8);
}

static void
test_peak_and_its_holders (void)
{
  const StrataHeapPoint expected[] = { { 100, 10 }, { 200, 110 }, { 300, 60 }, { 400, 10 }, { 500, 15 } };
  g_autoptr (StrataProfile) profile = small_heap ();
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (StrataHeapCurve) curve = strata_heap_curve_compute (query, STRATA_NONE, NULL, NULL);
  g_autoptr (StrataTable) peak = view_of (profile, "heap-peak"), later = view_of_range (profile, "heap-peak", 350, 600);

  g_assert_cmpmem (curve->points->data, curve->points->len * sizeof *expected, expected, sizeof expected);
  assert_rows (peak, "keep|big");
  g_assert_cmpint (test_table_get (peak, NULL, "heappeakbytes"), ==, 110);
  assert_rows (later, "keep|next");
  g_assert_cmpint (test_table_get (later, NULL, "heappeakbytes"), ==, 60);
  g_assert_cmpint (test_table_get (later, NULL, "time"), ==, 350);
}

static void
test_waits_by_lock (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  guint32 push = test_profile_add_stack (profile, "main;push:4"), pop = test_profile_add_stack (profile, "main;pop:9");

  ADD_EVENTS (profile, WAIT, TEST_EVENT (F (TIME) = 100, F (DURATION) = 30, F (ADDRESS) = 0x20, F (STACK) = push),
              TEST_EVENT (F (TIME) = 200, F (DURATION) = 50, F (ADDRESS) = 0x20, F (STACK) = pop, F (THREAD) = 1),
              TEST_EVENT (F (TIME) = 300, F (DURATION) = 5, F (ADDRESS) = 0x10, F (STACK) = push));

  g_autoptr (StrataTable) locks = view_of (profile, "locks");
  assert_rows (locks, "0x10|0x20");
  g_assert_cmpint (test_table_get (locks, "0x20", "sync"), ==, 80);
  g_assert_cmpint (test_table_get (locks, "0x20", "threads"), ==, 2);
  g_assert_cmpint (test_table_get (locks, NULL, "longest"), ==, 50);
}

/* Four threads spend 800 ms each, but three of them do so mostly at a barrier. */
static void
test_spinning_is_not_work (void)
{
  for (guint healthy = 0; healthy < 2; healthy++)
    {
      g_autoptr (StrataProfile) profile = test_profile_new ();

      for (guint thread = 0; thread < 4; thread++)
        {
          gint64 work = healthy || thread == 0 ? 780 * MS : 60 * MS;
          g_autofree char *stack = g_strdup_printf ("main;part%u", thread);

          ADD_EVENTS (profile, CLOCK,
                      TEST_EVENT (F (TIME) = 1, F (THREAD) = thread, F (AMOUNT) = work,
                                  F (STACK) = test_profile_add_stack (profile, stack)),
                      TEST_EVENT (F (TIME) = 2, F (THREAD) = thread, F (AMOUNT) = 800 * MS - work,
                                  F (STACK) = test_profile_add_stack (profile, "main;MPI_Barrier;poll")));
        }

      g_autoptr (StrataTable) summary = view_of (profile, "summary");
      assert_rows (
          summary,
          healthy
              ? ""
              : "2.24 s, 70% of all sampled CPU time, went to MPI calls or to waiting in the OpenMP runtime.|"
                "“poll” itself takes 2.24 s, 70% of all sampled CPU time, most often called from MPI_Barrier ← main.|"
                "Thread 1 (101) worked for 780 ms, 3.2 times the average of the 4 threads that run “main”.");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/overview/leftover-fills-real-time", test_leftover_fills_real_time);
  g_test_add_func ("/overview/range-clips-samples", test_range_clips_samples);
  g_test_add_func ("/overview/admits-a-filter-it-cannot-apply", test_overview_admits_a_filter_it_cannot_apply);
  g_test_add_func ("/threads/unmeasured-states-are-null", test_unmeasured_states_are_null);
  g_test_add_func ("/index/events-fall-in-periods", test_events_fall_in_periods);
  g_test_add_func ("/index/keeps-events-without-a-value", test_index_keeps_events_without_a_value);
  g_test_add_func ("/heap/only-allocations-count", test_only_allocations_count);
  g_test_add_func ("/heap/peak-and-its-holders", test_peak_and_its_holders);
  g_test_add_func ("/locks/waits-by-lock", test_waits_by_lock);
  g_test_add_func ("/summary/spinning-is-not-work", test_spinning_is_not_work);
  return g_test_run ();
}
