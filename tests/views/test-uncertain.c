/* What a recording inferred, or did not see, is shown as such. */
#include "analysis/query/heap-curve.h"
#include "output/report.h"
#include "output/table-formats.h"
#include "profile/frame-names.h"
#include "views/checks.h"

#define ASSERT_HAS(text, part) g_assert_nonnull (strstr (text, part))

static char *
print (StrataProfile *profile, const char *view, const StrataTableFormat *format)
{
  g_autoptr (StrataTable) table = view_of (profile, view);
  g_autoptr (StrataOrder) order = strata_order_compute (table, &(StrataOrderSpec){ 0 }, NULL, NULL);

  return strata_report_to_string (&(StrataReport){ order }, format);
}

static void
test_estimated_spans_say_so (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new ();

  ADD_EVENTS (profile, CLOCK, TEST_EVENT (F (TIME) = 10, F (DURATION) = 10, F (CATEGORY) = STRATA_ACTIVITY_SLEEP),
              TEST_EVENT (F (TIME) = 40, F (DURATION) = 30, F (CATEGORY) = STRATA_ACTIVITY_SLEEP, F (ESTIMATED) = 1));

  g_autoptr (StrataQuery) query = test_query_new (profile, "ESTIMATED");
  g_autoptr (StrataTable) threads = test_view_compute (query, "threads"), events = view_of (profile, "events");
  const StrataColumn *column = strata_table_find_column (events, "estimated");
  g_autofree char *seen = strata_table_format_cell (events, column, 0);
  g_autofree char *inferred = strata_table_format_cell (events, column, 1);
  g_autofree char *json = print (profile, "events", &strata_json_format);
  g_autoptr (GPtrArray) details =
      strata_details_for_event (query, strata_profile_find_events (profile, STRATA_KIND_CLOCK), 1, NULL, NULL);

  g_assert_cmpint (test_table_get (threads, NULL, "sleep"), ==, 30);
  g_assert_cmpstr (seen, ==, "");
  g_assert_cmpstr (inferred, ==, "estimated");
  ASSERT_HAS (json, "\"estimated\": 1");
  g_assert_cmpuint (strata_table_find_row (find_detail (details, "event"), "Edges"), !=, G_MAXUINT);

  strata_profile_find_events (profile, STRATA_KIND_CLOCK)->fields &= ~STRATA_FIELD_BIT (STRATA_FIELD_ESTIMATED);

  g_autoptr (StrataTable) silent = view_of (profile, "events");
  g_assert_null (strata_table_find_column (silent, "estimated"));
}

static void
test_the_summary_names_the_method (void)
{
  const StrataTableFormat *formats[] = { &strata_text_format, &strata_csv_format, &strata_json_format };
  g_autoptr (StrataProfile) profile = test_profile_from_stacks ("main 5");

  strata_profile_add_fact (profile, 0, "method", "Recorded With", "Polling");
  strata_profile_add_fact (profile, 0, "method-advice", "Advice", "Allow perf events.");
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *text = print (profile, "summary", formats[i]);

      ASSERT_HAS (text, "Recorded With: Polling");
      ASSERT_HAS (text, "Allow perf events.");
    }

  g_autofree char *json = print (profile, "summary", &strata_json_format);
  ASSERT_HAS (json, "\"warnings\": []");
}

static guint32
add_artificial_leaf (StrataProfile *profile, const char *name)
{
  StrataFrame frame = { STRATA_NONE, .function = strata_profile_intern (profile, name) };

  return strata_profile_add_stack (profile, test_profile_add_stack (profile, "main"),
                                   strata_profile_add_frame (profile, &frame));
}

static void
test_artificial_frames_get_no_blame (void)
{
  static const char *const names[] = { STRATA_FRAME_NOT_SAMPLED, STRATA_FRAME_OVERHEAD };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (StrataProfile) profile = test_profile_new ();
      guint32 artificial = add_artificial_leaf (profile, names[i]),
              work = test_profile_add_stack (profile, "main;work");

      ADD_EVENTS (profile, CLOCK, TEST_EVENT (F (TIME) = 550 * MS, F (AMOUNT) = 550 * MS, F (STACK) = artificial),
                  TEST_EVENT (F (TIME) = 1000 * MS, F (AMOUNT) = 450 * MS, F (STACK) = work));

      g_autofree char *summary = print (profile, "summary", &strata_text_format);
      g_autofree char *threads = print (profile, "threads", &strata_json_format);
      ASSERT_HAS (summary, "“work” itself takes");
      g_assert_null (strstr (summary, names[i]));
      ASSERT_HAS (threads, "\"function\": \"main\"");
    }
}

static void
test_missed_frees_leave_leaks_unknown (void)
{
  static const char *const metrics[] = { "heapleakbytes", "heapleakcnt" };
  g_autoptr (StrataProfile) profile = test_profile_new ();

  ADD_EVENTS (profile, HEAP, TEST_EVENT (F (TIME) = MS, F (AMOUNT) = 1 << 24, F (LIFETIME) = 999 * MS));
  for (guint i = 0; i < G_N_ELEMENTS (metrics); i++)
    strata_profile_set_measured (
        profile, 0, strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, metrics[i])), FALSE);

  g_autoptr (StrataTable) heap = view_of (profile, "heap"), leaks = view_of (profile, "leaks");
  g_autoptr (StrataTable) peak = view_of (profile, "heap-peak"), events = view_of (profile, "events");
  g_autoptr (StrataHeapCurve) curve = strata_heap_curve_compute (heap->query, STRATA_NONE, NULL, NULL);
  g_autofree char *summary = print (profile, "summary", &strata_text_format);

  g_assert_cmpint (test_table_get (heap, NULL, "heapallocbytes"), ==, 1 << 24);
  g_assert_cmpint (test_table_get (heap, NULL, "heapleakbytes"), ==, STRATA_NOT_RECORDED);
  g_assert_cmpint (test_table_get (leaks, NULL, "heapleakbytes"), ==, STRATA_NOT_RECORDED);
  g_assert_cmpstr (leaks->why_empty->code, ==, "not-recorded");
  g_assert_cmpint (test_table_get (peak, NULL, "heappeakbytes"), ==, STRATA_NOT_RECORDED);
  g_assert_cmpint (test_table_get (peak, NULL, "heappeakcnt"), ==, STRATA_NOT_RECORDED);
  g_assert_cmpstr (peak->why_empty->code, ==, "not-recorded");
  g_assert_cmpint (strata_table_find_column (events, "lifetime")->values[0], ==, STRATA_NOT_RECORDED);
  g_assert_cmpuint (curve->points->len, ==, 0);
  ASSERT_HAS (summary, "were not recorded");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/uncertain/estimated-spans-say-so", test_estimated_spans_say_so);
  g_test_add_func ("/uncertain/the-summary-names-the-method", test_the_summary_names_the_method);
  g_test_add_func ("/uncertain/artificial-frames-get-no-blame", test_artificial_frames_get_no_blame);
  g_test_add_func ("/uncertain/missed-frees-leave-leaks-unknown", test_missed_frees_leave_leaks_unknown);
  return g_test_run ();
}
