#include "base/text.h"
#include "outcome.h"

#define STACKS "main:1;walk:7;walk:8;leaf:20 1\nmain:2;leaf:20 1\nmain:1;walk:8 1\nthread:30;main:2;leaf:21 1\n"

static void
test_function_lists (void)
{
  g_autoptr (StrataProfile) profile = test_profile_from_stacks (STACKS);

  ASSERT_PASSES (profile, "LEAF IN FNAME(\"leaf\")", "1101");
  ASSERT_PASSES (profile, "FNAME(\"wal\") SOME IN STACK", "0000");
  ASSERT_PASSES (profile, "FNAME(\"wal|read\") SOME IN STACK", "1011");
  ASSERT_PASSES (profile, "FNAME(\"(wal|read)\") SOME IN STACK", "0000");
  ASSERT_PASSES (profile, "FNAME(\"wal.|thread\") SOME IN USTACK", "1011");
  ASSERT_PASSES (profile, "FNAME(\"walk|leaf\") IN MSTACK", "1000");
  ASSERT_PASSES (profile, "FNAME(\"nothing\") IN STACK", "0000");
  ASSERT_PASSES (profile, "FNAME(\"<Total>\") IN STACK", "1111");
  ASSERT_PASSES (profile, "STACK IN FNAME(\"<Total>|main|leaf\")", "0100");
  ASSERT_PASSES (profile, "FNAME(\"main\"), FNAME(\"leaf\") ORDERED IN STACK", "0101");
  ASSERT_PASSES (profile, "8 IN STACKL", "1010");
}

static void
test_stack_tests (void)
{
  g_autoptr (StrataProfile) profile = test_profile_from_stacks (STACKS);

  ASSERT_PASSES (profile, "IN_FUNCTION('walk')", "1010");
  ASSERT_PASSES (profile, "UNDER_PATH('main')", "1110");
  ASSERT_PASSES (profile, "UNDER_PATH('main', 'leaf')", "0100");
  ASSERT_PASSES (profile, "ENDS_WITH('main', 'walk')", "0010");
  ASSERT_PASSES (profile, "HAS_CALLS('main', 'walk')", "1010");
  ASSERT_PASSES (profile, "HAS_CALLS('walk', 'walk', 'leaf')", "1000");
  ASSERT_PASSES (profile, "AT_LINE('app.c', 2)", "0101");
  ASSERT_PASSES (profile, "AT_LINE('pp.c', 2)", "0000");
  ASSERT_PASSES (profile, "IN_FRAME(1)", "1000");
  ASSERT_PASSES (profile, "IN_OBJECT('app') && OBJECT ~ 'a*'", "1111");
  ASSERT_PASSES (profile, "IN_OBJECT('libc.so.6') || OBJECT != 'app'", "0000");
}

static void
test_deep_stack (void)
{
  g_autoptr (GString) path = g_string_new ("UNDER_PATH('main'");
  g_autoptr (GString) stacks = g_string_new ("main;walk 1\nmain");

  for (guint i = 0; i < 30000; i++)
    {
      g_string_append (stacks, ";walk");
      g_string_append (path, ", 'walk'");
    }

  g_autoptr (StrataProfile) profile = test_profile_from_stacks (g_string_append (stacks, " 1")->str);
  ASSERT_PASSES (profile, g_string_append (path, ")")->str, "01");
}

static void
test_files_and_threads (void)
{
  static const char odd_name[] = "it's \"x\" \\n\n\x1b\xff.log";
  g_autoptr (StrataProfile) profile = test_profile_new ();
  const TestEvent calls[] = {
    TEST_EVENT (F (DESCRIPTOR) = 0, F (CATEGORY) = STRATA_OPERATION_WRITE),
    TEST_EVENT (F (DESCRIPTOR) = 1, F (THREAD) = 1),
    TEST_EVENT (F (DESCRIPTOR) = 2, F (CATEGORY) = STRATA_OPERATION_SYNC,
                F (CALL) = strata_profile_intern_id (profile, "fsync")),
  };

  strata_profile_get_descriptor (profile, 2)->file = strata_profile_add_file (profile, odd_name);
  strata_profile_get_thread (profile, 1)->name = "writer";
  test_profile_add_events (profile, STRATA_KIND_IO, calls, G_N_ELEMENTS (calls));
  test_profile_add_events (profile, STRATA_KIND_CLOCK, &TEST_EVENT (F (CATEGORY) = STRATA_ACTIVITY_SLEEP_DISK), 1);

  g_autofree char *quoted = strata_text_quote (strata_profile_intern (profile, odd_name));
  g_autofree char *by_name = g_strconcat ("FILE == ", quoted, NULL);
  ASSERT_PASSES (profile, by_name, "0010");
  ASSERT_PASSES (profile, "FILE ~ '*\xff.log'", "0010");
  ASSERT_PASSES (profile, "file != \"a\"", "0110");
  ASSERT_PASSES (profile, "!(FILE == 'a')", "0111");
  ASSERT_PASSES (profile, "FILE IN ('a', 'b')", "1100");
  ASSERT_PASSES (profile, "IOVFD IN FILEIOVFD(\"[ab]\")", "1101");
  ASSERT_PASSES (profile, "OP == 'Write' || CALL == 'fsync'", "1010");
  ASSERT_PASSES (profile, "THREAD == 'writer' && THREAD == 'Thread 2 (102)' && TID == 102", "0100");
  ASSERT_PASSES (profile, "STATE == 'sleep' && STATE == 'sleepdisk' && KIND == 'clock'", "0001");
  ASSERT_PASSES (profile, "STATE == 'sleeptimer'", "0000");
}

static void
test_heap_and_labels (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();
  StrataSpan label = { STRATA_SPAN_LABEL, .name = "startup", .start = 15, .end = 25 };
  const TestEvent events[] = {
    TEST_EVENT (F (TIME) = 10, F (LIFETIME) = 20, F (AMOUNT) = 5),
    TEST_EVENT (F (TIME) = 20, F (LIFETIME) = 80, F (CATEGORY) = STRATA_HEAP_LEAKED_BLOCK, F (LEAKED) = 7),
    TEST_EVENT (F (TIME) = 30, F (CATEGORY) = STRATA_HEAP_RELEASE, F (TYPE) = 1, F (AMOUNT) = 5),
  };

  g_array_append_val (profile->spans, label);
  test_profile_add_events (profile, STRATA_KIND_HEAP, events, G_N_ELEMENTS (events));
  ASSERT_PASSES (profile, "LIVE_AT(10)", "100");
  ASSERT_PASSES (profile, "LIVE_AT(29)", "110");
  ASSERT_PASSES (profile, "LIVE_AT(30) && LIVE_AT(100)", "010");
  ASSERT_PASSES (profile, "HSIZE == 5 && TSTAMP_HI == 30", "100");
  ASSERT_PASSES (profile, "HLEAKED == 7 && BLOCK == 'leaked'", "010");
  ASSERT_PASSES (profile, "startup && IN_LABEL('startup')", "010");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filter/function-lists", test_function_lists);
  g_test_add_func ("/filter/stack-tests", test_stack_tests);
  g_test_add_func ("/filter/deep-stack", test_deep_stack);
  g_test_add_func ("/filter/files-and-threads", test_files_and_threads);
  g_test_add_func ("/filter/heap-and-labels", test_heap_and_labels);
  return g_test_run ();
}
