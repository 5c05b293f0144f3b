#include "analysis/catalog.h"
#include "analysis/events/event-text.h"
#include "views/checks.h"

static StrataProfile *
three_files (void)
{
  StrataProfile *profile = test_profile_new ();

  ADD_EVENTS (profile, IO, IO_CALL (OPEN, 0, 10, 5, 0), IO_CALL (WRITE, 0, 100, 20, 4096),
              IO_CALL (SYNC, 0, 400, 300, 0), IO_CALL (READ, 1, 500, 7, 3), IO_CALL (READ, 1, 510, 2, 0),
              IO_CALL (ERROR, 1, 520, 1, 0));
  return profile;
}

static void
test_sync_is_also_other (void)
{
  g_autoptr (StrataProfile) profile = three_files ();
  g_autoptr (StrataTable) files = view_of (profile, "files");
  g_autoptr (StrataTable) descriptors = view_of (profile, "descriptors");

  assert_rows (files, "a|b");
  assert_rows (descriptors, "a (fd 3, #10)|b (fd 4, #11)");
  g_assert_cmpint (test_table_get (files, "a", "iosynctime"), ==, 300);
  g_assert_cmpint (test_table_get (files, "a", "ioothertime"), ==, 305);
  g_assert_cmpint (test_table_get (files, "b", "ioerrorcnt"), ==, 1);
  g_assert_cmpint (test_table_get (files, NULL, "iotime"), ==, 335);
}

static void
test_range_clips_time_but_not_counts (void)
{
  g_autoptr (StrataProfile) profile = three_files ();
  g_autoptr (StrataTable) files = view_of_range (profile, "files", 200, 250);

  assert_rows (files, "a");
  g_assert_cmpint (test_table_get (files, "a", "iosynctime"), ==, 50);
  g_assert_cmpint (test_table_get (files, "a", "iosynccnt"), ==, 0);
}

static void
test_sizes_include_their_upper_edge (void)
{
  g_autoptr (StrataProfile) profile = three_files ();
  g_autoptr (StrataTable) sizes = view_of (profile, "io-sizes");

  assert_rows (sizes, "0 B|1 B|2 B|3–4 B|5–8 B|9–16 B|17–32 B|33–64 B|65–128 B|129–256 B|257–512 B|513–1024 B|"
                      ">1–2 KiB|>2–4 KiB");
  g_assert_cmpint (test_table_get (sizes, ">2–4 KiB", "iowritecnt"), ==, 1);
  g_assert_cmpint (test_table_get (sizes, "3–4 B", "ioreadcnt"), ==, 1);
  g_assert_cmpint (test_table_get (sizes, "0 B", "ioreadcnt"), ==, 1);
}

static void
test_extreme_values_have_buckets (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();

  ADD_EVENTS (profile, IO, IO_CALL (READ, 0, 10, 1, G_MAXINT64));

  g_autoptr (StrataTable) sizes = view_of (profile, "io-sizes");
  g_autoptr (StrataTable) datasize = view_of (profile, "datasize");
  g_assert_cmpint (test_table_get (sizes, NULL, "ioreadbytes"), ==, G_MAXINT64);
  g_assert_cmpint (test_table_get (datasize, NULL, "ioreadbytes"), ==, G_MAXINT64);
}

static void
test_sizes_of_one_file (void)
{
  g_autoptr (StrataProfile) profile = three_files ();
  g_autoptr (StrataQuery) query = test_query_new (profile, NULL);
  g_autoptr (GError) error = NULL;
  const StrataView *view = strata_view_find ("io-sizes", NULL);
  g_autoptr (StrataTable) sizes = strata_view_compute (view, query, (const char *[]){ "b", NULL }, NULL, NULL);

  assert_rows (sizes, "0 B|1 B|2 B|3–4 B");
  g_assert_null (strata_view_compute (view, query, (const char *[]){ "d", NULL }, NULL, &error));
  g_assert_error (error, STRATA_ERROR, STRATA_ERROR_USAGE);
}

static StrataTable *
stacks_of (const char *const *stacks)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  StrataObject libc = { .name = "libc.so.6", .recorded_path = "/nonexistent/libc.so.6" };

  g_array_append_val (profile->objects, libc);
  for (; *stacks != NULL; stacks++)
    {
      guint32 call =
          strata_profile_add_frame (profile, &(StrataFrame){ 1, .function = strata_profile_intern (profile, "write") });
      guint32 stack =
          **stacks != '\0' ? strata_profile_add_stack (profile, test_profile_add_stack (profile, *stacks), call) : 0;

      ADD_EVENTS (profile, IO, IO_CALL (WRITE, 0, 10, 1, 1, F (STACK) = stack));
    }
  return view_of (profile, "io-stacks");
}

static void
test_stacks_are_named_by_call_and_lines (void)
{
  g_autoptr (StrataTable) stacks = stacks_of ((const char *[]){ "", "main:1;save:7", "main:1;save:8", NULL });

  assert_rows (stacks,
               "<No stack recorded>|write ← save (app.c:7) ← main (app.c:1)|write ← save (app.c:8) ← main (app.c:1)");
}

static void
test_stack_names_reach_the_frame_that_differs (void)
{
  g_autoptr (StrataTable) stacks =
      stacks_of ((const char *[]){ "main:1;e;d;c;b;a", "main:2;e;d;c;b;a", "main:3;e;d;c;b;x", NULL });

  assert_rows (stacks,
               "write ← a ← b ← c ← … ← main (app.c:1)|write ← a ← b ← c ← … ← main (app.c:2)|write ← x ← b ← c");
}

static void
test_deep_stacks_stay_apart (void)
{
  g_autoptr (GString) frames = g_string_new (NULL);

  for (guint depth = 0; depth < 30000; depth++)
    g_string_append (frames, ";f");

  g_autofree char *one = g_strconcat ("main:1", frames->str, NULL), *other = g_strconcat ("main:2", frames->str, NULL);
  g_autoptr (StrataTable) stacks = stacks_of ((const char *[]){ one, other, NULL });
  g_autoptr (GPtrArray) details = strata_details_for_row (stacks, 0, NULL, NULL);

  assert_rows (stacks, "write ← f ← f ← f (site 1)|write ← f ← f ← f (site 2)");
  g_assert_cmpuint (find_detail (details, "stack")->n_rows, ==, 30002);
}

static void
test_no_events_is_not_no_data (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  g_autoptr (StrataTable) unrecorded = view_of (profile, "files");

  g_assert_cmpstr (strata_warnings_get (unrecorded->warnings, 0)->code, ==, "not-recorded");
  g_assert_cmpint (test_table_get (unrecorded, NULL, "ioreadcnt"), ==, STRATA_NOT_RECORDED);

  test_profile_add_events (profile, STRATA_KIND_IO, NULL, 0);
  g_autoptr (StrataTable) quiet = view_of (profile, "files");
  g_assert_nonnull (strstr (strata_warnings_get (quiet->warnings, 0)->message, "no events recorded"));
  g_assert_cmpint (test_table_get (quiet, NULL, "ioreadcnt"), ==, 0);
}

static void
test_details_of_a_file (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  TestEvent calls[200];

  /* Durations of 1 to 200 µs. Sizes of 4096 bytes, but for one each of 0, 10 and 9000. */
  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    calls[i] = IO_CALL (READ, 0, (i + 1) * MS, (i + 1) * 1000, i == 5 ? 0 : i == 6 ? 10 : i == 7 ? 9000 : 4096);
  test_profile_add_events (profile, STRATA_KIND_IO, calls, G_N_ELEMENTS (calls));
  ADD_EVENTS (profile, IO, IO_CALL (READ, 1, 900 * MS, 500 * MS, 1));
  strata_profile_get_file (profile, 0)->file_system = "ext4";

  g_autoptr (StrataTable) files = view_of (profile, "files");
  g_autoptr (GPtrArray) details = strata_details_for_row (files, 0, NULL, NULL);
  const StrataTable *requests = find_detail (details, "requests");

  assert_rows (requests,
               "File System|Smallest Read|Largest Read|Commonest Read|Median Duration|99th Percentile|Longest");
  g_assert_cmpint (test_table_get (requests, "Smallest Read", "number"), ==, 10);
  g_assert_cmpint (test_table_get (requests, "Largest Read", "number"), ==, 9000);
  g_assert_cmpint (test_table_get (requests, "Commonest Read", "number"), ==, 4096);
  g_assert_cmpint (test_table_get (requests, "Median Duration", "number"), ==, 100000);
  g_assert_cmpint (test_table_get (requests, "99th Percentile", "number"), ==, 198000);
  g_assert_cmpint (test_table_get (requests, "Longest", "number"), ==, 200000);
  g_assert_cmpint (test_table_get (find_detail (details, "metrics"), "Reads", "number"), ==, 200);
  g_assert_cmpint (test_table_get (find_detail (details, "sizes"), ">2–4 KiB", "calls"), ==, 197);
  g_assert_cmpint (test_table_get (find_detail (details, "latencies"), ">64–128 µs", "calls"), ==, 64);
  assert_rows (find_detail (details, "descriptors"), "a (fd 3, #10)");
}

static void
test_a_tie_has_no_commonest_size (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();

  ADD_EVENTS (profile, IO, IO_CALL (READ, 0, MS, 5, 0), IO_CALL (READ, 0, 2 * MS, 5, 10),
              IO_CALL (WRITE, 0, 3 * MS, 5, 1), IO_CALL (WRITE, 0, 4 * MS, 5, 2), IO_CALL (WRITE, 0, 5 * MS, 5, 3),
              IO_CALL (WRITE, 0, 6 * MS, 5, 3));

  g_autoptr (StrataTable) files = view_of (profile, "files");
  g_autoptr (GPtrArray) details = strata_details_for_row (files, 0, NULL, NULL);
  const StrataTable *requests = find_detail (details, "requests");

  assert_rows (requests, "Smallest Read|Largest Read|Smallest Write|Largest Write|Commonest Write|Median Duration|99th "
                         "Percentile|Longest");
  g_assert_cmpint (test_table_get (requests, "Commonest Write", "number"), ==, 3);
}

static void
test_events_are_listed_by_time (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();

  ADD_EVENTS (profile, IO, IO_CALL (READ, 1, 50, 5, 7), IO_CALL (WRITE, 0, 2 * MS, 1200000, 4096, F (THREAD) = 2));
  ADD_EVENTS (profile, IO, IO_CALL (OPEN, 1, 20, 5, 0));

  g_autoptr (StrataTable) events = view_of (profile, "events");
  g_autoptr (GPtrArray) details = strata_details_for_row (events, 2, NULL, NULL);
  g_autofree char *title =
      strata_event_describe (profile, strata_profile_find_events (profile, STRATA_KIND_IO), events->keys[2]);
  g_autofree char *thread = strata_table_format_cell (events, strata_table_find_column_by_id (events, "thread"), 2);

  assert_rows (events, "Open · b|Read · b|Write · a");
  g_assert_cmpstr (title, ==, "Write · a · 4.00 KiB · 1.20 ms");
  g_assert_cmpstr (thread, ==, "Thread 3 (103)");
  g_assert_cmpint (test_table_get (find_detail (details, "event"), "Start", "number"), ==, 800000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/io/sync-is-also-other", test_sync_is_also_other);
  g_test_add_func ("/io/range-clips-time-but-not-counts", test_range_clips_time_but_not_counts);
  g_test_add_func ("/io/sizes-include-their-upper-edge", test_sizes_include_their_upper_edge);
  g_test_add_func ("/io/extreme-values-have-buckets", test_extreme_values_have_buckets);
  g_test_add_func ("/io/sizes-of-one-file", test_sizes_of_one_file);
  g_test_add_func ("/io/stacks-are-named-by-call-and-lines", test_stacks_are_named_by_call_and_lines);
  g_test_add_func ("/io/stack-names-reach-the-frame-that-differs", test_stack_names_reach_the_frame_that_differs);
  g_test_add_func ("/io/deep-stacks-stay-apart", test_deep_stacks_stay_apart);
  g_test_add_func ("/io/no-events-is-not-no-data", test_no_events_is_not_no_data);
  g_test_add_func ("/io/details-of-a-file", test_details_of_a_file);
  g_test_add_func ("/io/a-tie-has-no-commonest-size", test_a_tie_has_no_commonest_size);
  g_test_add_func ("/io/events-are-listed-by-time", test_events_are_listed_by_time);
  return g_test_run ();
}
