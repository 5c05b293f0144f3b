/* People see the labels of files and the titles of processes, while scripts keep the kernel's names. */
#include "analysis/catalog.h"
#include "analysis/compare/compare.h"
#include "output/report.h"
#include "output/table-formats.h"
#include "views/checks.h"

#define ASSERT_HAS(text, part) g_assert_nonnull (strstr (text, part))

/* Two pipes that read alike, with 100 and 20 bytes, and a file with 3 bytes. */
static StrataProfile *
make_profile (const char *first_pipe, const char *second_pipe)
{
  StrataProfile *profile = test_profile_new ();

  *strata_profile_get_file (profile, 0) = (StrataFile){ first_pipe, .label = "sh → cat" };
  *strata_profile_get_file (profile, 1) = (StrataFile){ second_pipe, .label = "sh → cat" };
  strata_profile_get_process (profile, 0)->title = "app: writer\x1b";
  ADD_EVENTS (profile, IO, IO_CALL (WRITE, 0, 50, 40, 100), IO_CALL (WRITE, 1, 90, 10, 20),
              IO_CALL (WRITE, 2, 99, 1, 3, F (THREAD) = 1));
  return profile;
}

static char *
print (StrataProfile *profile, const char *view, const StrataTableFormat *format, const char *search)
{
  g_autoptr (StrataTable) table = view_of (profile, view);
  g_autoptr (StrataOrder) order = strata_order_compute (table, &(StrataOrderSpec){ .search = search }, NULL, NULL);

  return strata_report_to_string (&(StrataReport){ order }, format);
}

static gint64
count_bytes (StrataProfile *profile, const char *filter)
{
  g_autoptr (StrataQuery) query = test_query_new (profile, filter);
  g_autoptr (StrataTable) files = test_view_compute (query, "files");

  return test_table_get (files, NULL, "iowritebytes");
}

static void
test_people_read_labels (void)
{
  static const char *const cases[][2] = { { "files", "sh → cat" },
                                          { "descriptors", "sh → cat (fd 3, #10)" },
                                          { "events", "Write · sh → cat" },
                                          { "events", "app: writer\\x1b (101)" },
                                          { "threads", "app: writer\\x1b (101)" },
                                          { "threads", "Thread 2 (102)" },
                                          { "processes", "app: writer\\x1b (101)" } };
  g_autoptr (StrataProfile) profile = make_profile ("pipe:[1]", "pipe:[2]");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = print (profile, cases[i][0], &strata_text_format, NULL);

      ASSERT_HAS (text, cases[i][1]);
      g_assert_null (strstr (text, "pipe:"));
      g_assert_null (strstr (text, "app (101)"));
    }
}

static void
test_scripts_keep_names (void)
{
  g_autoptr (StrataProfile) profile = make_profile ("pipe:[1]", "pipe:[2]");
  g_autofree char *files = print (profile, "files", &strata_json_format, NULL);
  g_autofree char *threads = print (profile, "threads", &strata_json_format, NULL);
  g_autofree char *csv = print (profile, "files", &strata_csv_format, NULL);

  ASSERT_HAS (files, "{\"name\": \"pipe:[2]\", \"label\": \"sh → cat\",");
  ASSERT_HAS (files, "{\"name\": \"c\", \"label\": \"c\",");
  ASSERT_HAS (threads, "{\"name\": \"Thread 1 (101)\", \"label\": \"app: writer\\u001b (101)\",");
  ASSERT_HAS (threads, "\"process\": \"app (101)\"");
  ASSERT_HAS (csv, ",label\n<Total>,");
  ASSERT_HAS (csv, ",sh → cat\npipe:[2],");
}

static void
test_search_finds_either (void)
{
  g_autoptr (StrataProfile) profile = make_profile ("pipe:[1]", "pipe:[2]");
  g_autofree char *by_label = print (profile, "files", &strata_json_format, "CAT");
  g_autofree char *by_name = print (profile, "files", &strata_json_format, "[2]");

  ASSERT_HAS (by_label, "pipe:[1]");
  g_assert_null (strstr (by_label, "\"c\""));
  ASSERT_HAS (by_name, "pipe:[2]");
  g_assert_null (strstr (by_name, "pipe:[1]"));
}

static void
test_filters_match_either (void)
{
  g_autoptr (StrataProfile) profile = make_profile ("pipe:[1]", "pipe:[2]");

  g_assert_cmpint (count_bytes (profile, "FILE == 'pipe:[2]'"), ==, 20);
  g_assert_cmpint (count_bytes (profile, "FILE == 'sh → cat'"), ==, 120);
  g_assert_cmpint (count_bytes (profile, "FILE != 'sh → cat'"), ==, 3);
  g_assert_cmpint (count_bytes (profile, "FILE != 'pipe:[2]'"), ==, 103);
  g_assert_cmpint (count_bytes (profile, "FILE ~ '*cat'"), ==, 120);
  g_assert_cmpint (count_bytes (profile, "PROCESS == 'app' && PROCESS == 'app (101)'"), ==, 123);
  g_assert_cmpint (count_bytes (profile, "PROCESS == 'app: writer\\x1b' && PROCESS ~ '*writer? (101)'"), ==, 123);
  g_assert_cmpint (count_bytes (profile, "THREAD ~ 'app: w*'"), ==, 120);
}

static void
test_a_row_filters_to_itself (void)
{
  static const gint64 bytes[] = { 100, 20, 3 };
  g_autoptr (StrataProfile) profile = make_profile ("pipe:[1]", "pipe:[2]");

  strata_profile_get_file (profile, 2)->name = "sh → cat";

  g_autoptr (StrataTable) files = view_of (profile, "files");
  for (guint row = 0; row < G_N_ELEMENTS (bytes); row++)
    {
      g_autofree char *filter = strata_table_dup_filter (files, row);

      g_assert_cmpint (count_bytes (profile, filter), ==, bytes[row]);
    }
}

static void
test_runs_match_by_label (void)
{
  g_autoptr (StrataProfile) before = make_profile ("pipe:[1]", "pipe:[2]"),
                            after = make_profile ("pipe:[8]", "pipe:[1]");
  g_autoptr (StrataQuery) first = test_query_new (before, NULL), last = test_query_new (after, NULL);
  g_autoptr (StrataTable) files =
      strata_compare_view (strata_view_find ("files", NULL), (StrataQuery *[]){ first, last }, 2, NULL, NULL, NULL);
  g_autofree char *label = strata_table_dup_label (files, 0);

  assert_rows (files, "pipe:[8]|pipe:[1]|c");
  g_assert_cmpstr (label, ==, "sh → cat");
  g_assert_cmpint (test_table_get (files, "pipe:[8]", "baseline.iowritebytes"), ==, 100);
  g_assert_cmpint (test_table_get (files, "pipe:[1]", "baseline.iowritebytes"), ==, 20);
}

/* Tiny reads from a pipe are no finding, whatever its label. */
static void
test_findings_tell_pipes_by_name (void)
{
  g_autoptr (StrataProfile) profile = make_profile ("pipe:[1]", "pipe:[2]");
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (TestEvent));

  for (gint64 i = 1; i <= 1000; i++)
    g_array_append_vals (
        calls, (TestEvent[]){ IO_CALL (READ, 0, i * MS, MS / 4, 1), IO_CALL (WRITE, 1, i * MS, MS / 4, 1) }, 2);
  test_profile_add_events (profile, STRATA_KIND_IO, (TestEvent *) calls->data, calls->len);

  g_autoptr (StrataTable) summary = view_of (profile, "summary");
  g_autofree char *sentence = strata_table_dup_name (summary, 0), *filter = strata_table_dup_filter (summary, 0);
  g_assert_cmpuint (summary->n_rows, ==, 1);
  ASSERT_HAS (sentence, "“sh → cat” was written");
  ASSERT_HAS (filter, "FILE == 'pipe:[2]'");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/labels/people-read-labels", test_people_read_labels);
  g_test_add_func ("/labels/scripts-keep-names", test_scripts_keep_names);
  g_test_add_func ("/labels/search-finds-either", test_search_finds_either);
  g_test_add_func ("/labels/filters-match-either", test_filters_match_either);
  g_test_add_func ("/labels/a-row-filters-to-itself", test_a_row_filters_to_itself);
  g_test_add_func ("/labels/runs-match-by-label", test_runs_match_by_label);
  g_test_add_func ("/labels/findings-tell-pipes-by-name", test_findings_tell_pipes_by_name);
  return g_test_run ();
}
