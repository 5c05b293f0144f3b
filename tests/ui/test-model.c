/* The window's model, without a display. */
#include "analysis/catalog.h"
#include "model/document.h"
#include "model/filter-kinds.h"
#include "model/open-job.h"
#include "model/row-list.h"
#include "model/row-selection.h"
#include "model/saved-view.h"
#include "model/table-job.h"
#include "model/view-state.h"
#include "output/tab-separated.h"
#include "support/profiles.h"

#include <glib/gstdio.h>

/* Takes @profile. */
static StrataViewState *
state_new (StrataProfile *profile)
{
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new ((const char *[]){ "run.er", NULL });
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_profile_unref);

  g_ptr_array_add (profiles, profile);

  g_autoptr (GPtrArray) queries = strata_document_query (profiles, spec->filters, spec->settings, NULL, NULL);
  return strata_view_state_new (spec, profiles, queries);
}

typedef struct
{
  guint chips; /* a bit for each of the expressions */
  StrataRange range;
} Step;

static const char *const expressions[] = { "FILE != 'a'", "THRID != 2", "SIZE > 100",
                                           "!IN_FUNCTION('main') || THRID < 4" };

static void
assert_state_is (StrataViewState *state, Step step)
{
  g_autoptr (GString) all = g_string_new ("1");

  for (guint i = 0; i < G_N_ELEMENTS (expressions); i++)
    if (step.chips & (1U << i))
      g_string_append_printf (all, " && (%s)", expressions[i]);

  g_autoptr (StrataQuery) fresh =
      strata_query_new (strata_view_state_get_profile (state), all->str, step.range, NULL, NULL, NULL);
  g_autoptr (StrataTable) expected = test_view_compute (fresh, "files");
  g_autoptr (StrataTable) shown = test_view_compute (strata_view_state_get_query (state), "files");
  g_assert_cmpint (test_table_get (shown, NULL, "iowritebytes"), ==, test_table_get (expected, NULL, "iowritebytes"));
  g_assert_cmpint (test_table_get (shown, NULL, "ioreadtime"), ==, test_table_get (expected, NULL, "ioreadtime"));
}

static void
test_any_history_equals_a_fresh_query (void)
{
  g_autoptr (StrataViewState) state = state_new (test_profile_new_random (1, 2000));
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  Step steps[301] = { { 0, STRATA_ALL_TIME } };
  guint current = 0;
  guint last = 0;

  for (guint i = 1; i < G_N_ELEMENTS (steps); i++)
    {
      Step next = steps[current];
      int move = g_rand_int_range (random, 0, 10);

      if (move < 4 && !(next.chips & (1U << move)))
        {
          strata_view_state_add_chip (state, NULL, expressions[move], FALSE);
          next.chips |= 1U << move;
          steps[last = ++current] = next;
        }
      else if (move == 4)
        {
          next.range = (StrataRange){ i * 1000000, g_rand_int_range (random, 400000000, 1000000000) };
          strata_view_state_set_range (state, next.range);
          steps[last = ++current] = next;
        }
      else if (move > 4)
        {
          (move < 9 ? strata_view_state_undo : strata_view_state_redo) (state);
          current = move < 9 ? MAX (current, 1) - 1 : MIN (current + 1, last);
        }
      /* The other steps come while the query is still being made. */
      if (i % 3 != 0)
        continue;
      strata_jobs_wait ();
      assert_state_is (state, steps[current]);
    }
}

static void
count_call (guint *count)
{
  ++*count;
}

static void
test_a_refused_filter_leaves_the_old_one (void)
{
  g_autoptr (StrataViewState) state = state_new (test_profile_new_random (1, 10));
  guint n_messages = 0;

  g_signal_connect_swapped (state, "message", G_CALLBACK (count_call), &n_messages);
  strata_view_state_add_chip (state, NULL, "THRID == 1", FALSE);
  strata_jobs_wait ();
  strata_view_state_add_chip (state, NULL, "SIZE >", FALSE);
  strata_jobs_wait ();
  g_assert_cmpuint (n_messages, ==, 1);
  g_assert_cmpuint (strata_view_state_get_filters (state)->n_chips, ==, 1);
  g_assert_cmpstr (strata_query_get_expression (strata_view_state_get_query (state)), ==, "THRID == 1");
  g_assert_false (strata_view_state_can_redo (state));
}

static void
show_sorted_table (gpointer rows, gpointer sorted_table, const GError *error)
{
  g_assert_no_error ((GError *) error);
  strata_row_list_set (rows, sorted_table);
}

static void
show_tree (StrataRowList *rows, StrataProfile *profile, const char *filter)
{
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new (NULL);
  g_autoptr (StrataQuery) query = test_query_new (profile, filter);
  g_autoptr (StrataTable) table = test_view_compute (query, "calltree");
  StrataJob *job = strata_sorted_table_job_new (NULL, show_sorted_table, rows);

  strata_sorted_table_job_start (job, table, strata_view_spec_get_layout (spec, "calltree"), NULL,
                                 strata_row_list_get_sorted_table (rows), NULL);
  strata_jobs_wait ();
  strata_job_free (job);
}

static void
assert_lines (StrataRowList *rows, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 1; i < strata_row_list_get_length (rows); i++)
    {
      g_autofree char *name =
          strata_table_dup_name (strata_row_list_get_table (rows), strata_row_list_get_row (rows, i));

      g_string_append_printf (names, "%u%s ", strata_row_list_get_depth (rows, i), name);
    }
  g_assert_cmpstr (g_strchomp (names->str), ==, expected);
}

static void
test_a_tree_stays_open_under_a_new_filter (void)
{
  g_autoptr (StrataProfile) profile =
      test_profile_from_stacks ("main;hot;leaf 90\nmain;cold;leaf 6\nmain;rare;leaf 4\n");
  g_autoptr (StrataRowList) rows = strata_row_list_new ();

  show_tree (rows, profile, NULL);
  assert_lines (rows, "0main 1hot 2leaf 1cold 1rare");
  strata_row_list_set_expanded (rows, 5, TRUE);
  strata_row_list_set_expanded (rows, 2, FALSE);
  assert_lines (rows, "0main 1hot 1cold 1rare 2leaf");
  show_tree (rows, profile, "!IN_FUNCTION('cold')");
  assert_lines (rows, "0main 1hot 1rare 2leaf");
}

static void
add_change (GListModel *list, guint position, guint removed, guint added, GString *changes)
{
  g_string_append_printf (changes, "%u-%u+%u ", position, removed, added);
}

static void
test_a_list_keeps_its_items_and_the_selection_its_rows (void)
{
  g_autoptr (StrataViewState) state =
      state_new (test_profile_from_stacks ("main;hot;leaf 90\nmain;cold;leaf 6\nmain;rare;leaf 4\n"));
  g_autoptr (StrataRowList) rows = strata_row_list_new ();
  g_autoptr (StrataRowSelection) selection = strata_row_selection_new (state, rows);
  g_autoptr (GString) changes = g_string_new (NULL);

  show_tree (rows, strata_view_state_get_profile (state), NULL);
  g_signal_connect (rows, "items-changed", G_CALLBACK (add_change), changes);

  g_autoptr (StrataRow) third = g_list_model_get_item (G_LIST_MODEL (rows), 3);
  strata_row_selection_select (selection, 5);
  strata_row_list_set_expanded (rows, 2, FALSE);
  assert_lines (rows, "0main 1hot 1cold 1rare");
  g_assert_cmpuint (strata_row_selection_get_first (selection), ==, 4);
  strata_row_list_set_expanded (rows, 3, TRUE);
  g_assert_cmpuint (strata_row_selection_get_first (selection), ==, 5);

  g_autoptr (StrataRow) again = g_list_model_get_item (G_LIST_MODEL (rows), 3);
  g_assert_true (again == third);
  g_assert_cmpstr (changes->str, ==, "5-1+0 5-0+1 ");
  g_assert_null (g_list_model_get_item (G_LIST_MODEL (rows), 6));
  strata_jobs_wait ();
}

static void
test_copied_names_are_not_formulas (void)
{
  g_autoptr (StrataProfile) profile = test_profile_from_stacks ("=cmd() 3\n@x\ty 1\n");
  g_autoptr (StrataRowList) rows = strata_row_list_new ();

  show_tree (rows, profile, NULL);

  g_autofree char *text = strata_report_to_string (&(StrataReport){ strata_row_list_get_sorted_table (rows)->order },
                                                   &strata_tab_separated_format);
  g_assert_nonnull (strstr (text, "\n'=cmd()\t"));
  g_assert_nonnull (strstr (text, "\n'@x"));
  g_assert_null (strstr (text, "x\ty"));
}

static void
test_a_hot_path_30000_deep (void)
{
  const guint depth = 30000;
  g_autoptr (GString) stack = g_string_new ("main");
  g_autoptr (StrataRowList) rows = strata_row_list_new ();

  for (guint i = 1; i < depth; i++)
    g_string_append (stack, ";walk");

  g_autoptr (StrataProfile) profile = test_profile_from_stacks (g_string_append (stack, " 10\n")->str);
  show_tree (rows, profile, NULL);
  g_assert_cmpuint (strata_row_list_open_hot_path (rows, 0), ==, depth);
  show_tree (rows, profile, "THRID == 1");
  g_assert_cmpuint (strata_row_list_get_length (rows), ==, depth + 1);
  strata_row_list_set_expanded (rows, 1, FALSE);
  assert_lines (rows, "0main");
}

static char *
read_fixture (const char *name)
{
  char *text = NULL;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "ui", name, NULL), &text, NULL, NULL));
  return text;
}

/* Each version's fixture holds the same view. */
static void
test_saved_view_of_each_version_opens (void)
{
  static const char *const names[] = { "version-1.strata-view", "version-2.strata-view" };
  g_autofree char *newest = read_fixture (names[G_N_ELEMENTS (names) - 1]);

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const char *path = g_test_get_filename (G_TEST_DIST, "ui", names[i], NULL);
      g_autoptr (StrataViewSpec) spec = strata_saved_view_load (path, NULL);
      g_autofree char *expression = strata_filters_dup_expression (spec->filters);
      g_autofree char *written = strata_saved_view_to_text (spec, path);

      g_assert_cmpstr (spec->paths[0], ==, g_test_get_filename (G_TEST_DIST, "ui", "runs", "after #1.er", NULL));
      g_assert_cmpstr (expression, ==, "(FILE == 'journal') && (!(SIZE < 4KiB))");
      g_assert_cmpint (spec->filters->range.start, ==, 680000000);
      g_assert_true (strata_settings_has (spec->settings, STRATA_SETTING_NAMES, "short"));
      g_assert_cmpuint (strata_view_spec_get_layout (spec, "files")->limit, ==, 20);
      g_assert_cmpstr (written, ==, newest);
    }
}

/* What saving gives after @text has been opened. */
static char *
open_and_save (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp ("XXXXXX.strata-view", &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));

  g_autoptr (StrataViewSpec) spec = strata_saved_view_load (path, &error);
  g_assert_no_error (error);
  g_unlink (path);
  return strata_saved_view_to_text (spec, path);
}

static void
test_saved_view_version_1_keeps_its_meaning (void)
{
  static const struct
  {
    const char *before, *after;
  } cases[] = {
    { "[Filter 1]\nExpression=SIZE > 512+2*256\n", "Expression=SIZE > (512+2)*256\n" },
    { "[Filter 1]\nExpression=THRID==1 || THRID==2 && CPUID==0\n", "Expression=(THRID==1 || THRID==2) && CPUID==0\n" },
    { "[Filter 1]\nLabel=3\nExpression=TSTAMP >= 3s && TSTAMP < 4s\n", "Expression=Seconds == 3\n" },
    { "[Filter 1]\nExpression=TSTAMP >= 3s && TSTAMP < 4s\n", "Expression=TSTAMP >= 3s && TSTAMP < 4s\n" },
    { "[Filter 1]\nExpression=IN_FUNCTION('<static>@0xc230 (<sort>)')\n", "Expression=IN_FUNCTION('sort+0xc230')\n" },
    { "Subject=<static>@0xc230 (<sort>);\n", "Subject=sort+0xc230;\n" },
    { "[Settings]\nindex=SIZE+1*2;\n", "index=(SIZE+1)*2;\n" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *old = g_strconcat ("[Strata View]\nVersion=1\nPaths=a.er\n", cases[i].before, NULL);
      g_autofree char *upgraded = open_and_save (old), *again = open_and_save (upgraded);

      g_test_message ("%s", upgraded);
      g_assert_nonnull (strstr (upgraded, cases[i].after));
      g_assert_cmpstr (again, ==, upgraded);
    }
}

static void
test_saved_view_as_editors_leave_it (void)
{
  static const char *const edits[][2] = {
    { "\n", " \t\n" },
    { "\n", "\r\n" },
    { "\n", "\r" },
    { "\n", "\n\n" },
    { "=true", "=True" },
    { "=false", "= FALSE" },
    { "[Strata View]", "\xef\xbb\xbf[strata view]" },
    { "Exclude=", "exclude = " },
    { "[Table files]", "[TABLE Files]" },
    { "=both", "=Both" },
    { "=short;", "=Short" },
    { "=callers", "=Callers" },
  };
  g_autofree char *clean = read_fixture ("version-2.strata-view"), *expected = open_and_save (clean);

  for (guint i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (GString) text = g_string_new (clean);

      g_assert_cmpuint (g_string_replace (text, edits[i][0], edits[i][1], 0), >, 0);

      g_autofree char *written = open_and_save (text->str);
      g_assert_cmpstr (written, ==, expected);
    }
}

static void
test_saved_view_keeps_the_workspace (void)
{
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new ((const char *[]){ "run.er", NULL });
  StrataTableLayout *layout = strata_view_spec_get_layout (spec, "timeline-functions");
  g_autofree char *path = NULL;

  spec->tab = g_strdup ("timeline-files");
  layout->metric = g_strdup ("totalcpu");
  layout->order = g_strsplit ("i.totalcpu e.totalcpu", " ", -1);
  g_clear_pointer (&spec->lanes, strata_lane_choices_free);
  spec->lanes = strata_lane_choices_new ();
  spec->lanes->search = g_strdup ("a;b");
  spec->lanes->fits_all = TRUE;
  strata_lane_choices_set (spec->lanes, STRATA_LANES_HIDDEN, "function.f;g", TRUE);
  strata_lane_choices_move (spec->lanes, "cpu 1", "cpu 0");
  strata_lane_choices_set_height (spec->lanes, "cpu 1", 250);
  g_close (g_file_open_tmp ("XXXXXX.strata-view", &path, NULL), NULL);

  g_autofree char *text = strata_saved_view_to_text (spec, path);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));

  g_autoptr (StrataViewSpec) loaded = strata_saved_view_load (path, NULL);
  layout = strata_view_spec_get_layout (loaded, "timeline-functions");
  g_assert_cmpstr (loaded->tab, ==, "timeline-files");
  g_assert_cmpstr (layout->metric, ==, "totalcpu");
  g_assert_cmpstrv (layout->order, ((const char *[]){ "i.totalcpu", "e.totalcpu", NULL }));
  g_assert_cmpstr (loaded->lanes->search, ==, "a;b");
  g_assert_true (loaded->lanes->fits_all);
  g_assert_true (strata_lane_choices_has (loaded->lanes, STRATA_LANES_HIDDEN, "function.f;g"));
  g_assert_cmpstr (loaded->lanes->lists[STRATA_LANES_MOVES]->pdata[1], ==, "cpu 0");
  g_assert_cmpuint (strata_lane_choices_get_height (loaded->lanes, "cpu 1"), ==, 250);
  g_unlink (path);
}

static void
test_saved_view_keeps_the_numbers_of_each_column (void)
{
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new ((const char *[]){ "run.er", NULL });
  StrataTableLayout *layout = strata_view_spec_get_layout (spec, "files");
  g_autofree char *path = NULL;

  layout->numbers = STRATA_NUMBERS_BOTH;
  g_hash_table_insert (layout->column_numbers, g_strdup ("ioreadcnt"), GINT_TO_POINTER (STRATA_NUMBERS_VALUES));
  g_hash_table_insert (layout->column_numbers, g_strdup ("iowritecnt"), GINT_TO_POINTER (STRATA_NUMBERS_PERCENTAGES));
  g_close (g_file_open_tmp ("XXXXXX.strata-view", &path, NULL), NULL);

  g_autoptr (StrataViewSpec) copy = strata_view_spec_copy (spec);
  g_autofree char *text = strata_saved_view_to_text (copy, path);
  g_assert_nonnull (strstr (text, "AsValues=ioreadcnt;\nAsPercentages=iowritecnt;\n"));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));

  g_autoptr (StrataViewSpec) loaded = strata_saved_view_load (path, NULL);
  layout = strata_view_spec_get_layout (loaded, "files");
  g_assert_cmpint (strata_table_layout_get_numbers (layout, "ioreadcnt"), ==, STRATA_NUMBERS_VALUES);
  g_assert_cmpint (strata_table_layout_get_numbers (layout, "iowritecnt"), ==, STRATA_NUMBERS_PERCENTAGES);
  g_assert_cmpint (strata_table_layout_get_numbers (layout, "iowritebytes"), ==, STRATA_NUMBERS_BOTH);
  g_unlink (path);
}

static void
keep_state (gpointer state, gpointer opening, const GError *error)
{
  g_assert_no_error ((GError *) error);
  *(StrataViewState **) state = strata_open_request_create_state (opening);
}

static void
refuse_result (gpointer owner, gpointer result, const GError *error)
{
  g_assert_not_reached ();
}

/* Closes it while a query and a table are still being computed. */
static void
close_busy_state (StrataViewState *state)
{
  StrataJob *job = strata_table_job_new (state, refuse_result, NULL);

  strata_table_job_start (job, strata_view_state_get_queries (state), strata_view_find ("files", NULL), NULL);
  strata_view_state_add_chip (state, NULL, "THRID == 1", FALSE);
  strata_job_free (job);
  g_assert_finalize_object (state);
}

/* LeakSanitizer checks the memory. An archive that a load had unpacked would stay in the temporary folder. */
static void
test_opening_cancelling_and_closing_100_times (void)
{
  const char *example = g_test_get_filename (G_TEST_DIST, "..", "data", "example.er.tar.zst", NULL);
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new ((const char *[]){ example, NULL });

  for (guint i = 0; i < 100; i++)
    {
      StrataViewState *state = NULL;
      StrataJob *job = strata_job_new (NULL, &strata_open_work, keep_state, &state);

      strata_job_start (job, strata_open_request_new (spec, NULL));
      g_usleep ((gulong) i * 200);
      strata_job_stop (job);
      strata_jobs_wait ();
      g_assert_null (state);

      strata_job_start (job, strata_open_request_new (spec, NULL));
      strata_jobs_wait ();
      strata_job_free (job);
      g_assert_cmpint (strata_profile_get_end (strata_view_state_get_profile (state)), >, 0);
      close_busy_state (state);
    }
  strata_jobs_wait ();

  g_autoptr (GDir) folder = g_dir_open (g_get_tmp_dir (), 0, NULL);
  g_assert_cmpstr (g_dir_read_name (folder), ==, NULL);
}

typedef struct
{
  GString *log;
  char letter;
  gulong microseconds;
} Errand;

static gpointer
run_errand (gpointer data, GCancellable *cancellable, GError **error)
{
  Errand *errand = data;

  g_usleep (errand->microseconds);
  g_string_append_c (errand->log, errand->letter);
  return errand;
}

static void
log_cancelling (gpointer log, gpointer result, const GError *error)
{
  if (error != NULL)
    g_string_append_c (log, '!');
}

static void
test_a_last_job_waits_for_the_others (void)
{
  static const StrataWork work = { run_errand };
  g_autoptr (StrataJobGroup) group = strata_job_group_new ();
  g_autoptr (GString) log = g_string_new ("");
  Errand slow = { log, 'a', 50000 }, quick = { log, 'b', 0 };
  StrataJob *first = strata_job_new (group, &work, log_cancelling, log);
  StrataJob *last = strata_job_new (group, &work, log_cancelling, log);

  strata_job_start_last (last, &quick);
  strata_job_start (first, &slow);
  strata_jobs_wait ();
  g_assert_cmpstr (log->str, ==, "ab");

  strata_job_start_last (last, &quick);
  g_assert_true (strata_job_group_is_busy (group));
  strata_job_group_cancel (group);
  strata_jobs_wait ();
  g_assert_cmpstr (log->str, ==, "ab!");
  strata_job_free (first);
  strata_job_free (last);
}

static void
test_bad_saved_views_are_refused (void)
{
  static const struct
  {
    const char *text;
    StrataError code;
  } cases[] = {
    { "", STRATA_ERROR_FORMAT },
    { "\xff garbage", STRATA_ERROR_FORMAT },
    { "[Strata View]\nVersion=1\n", STRATA_ERROR_FORMAT },
    { "[Strata View]\nVersion=1\nPaths=a.er\nFrom=soon\n", STRATA_ERROR_FORMAT },
    { "[Strata View]\nVersion=1\nPaths=a.er\n[Settings]\nnames=huge\ninline=maybe\n", STRATA_ERROR_FORMAT },
    { "[Strata View]\nVersion=2\nPaths=a.er\nArchiveOnly=perhaps\n", STRATA_ERROR_FORMAT },
    { "[Strata View]\nVersion=2\nPaths=a.er\n[Filter 1]\nExpresion=THRID == 1\n", STRATA_ERROR_FORMAT },
    { "[Strata View]\nVersion=3\nPaths=a.er\n", STRATA_ERROR_VERSION },
  };
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp ("XXXXXX.strata-view", &path, NULL), NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_true (g_file_set_contents (path, cases[i].text, -1, NULL));
      g_assert_null (strata_saved_view_load (path, &error));
      g_assert_error (error, STRATA_ERROR, (int) cases[i].code);
      g_assert_nonnull (strstr (error->message, path));
    }
  g_unlink (path);
}

static void
test_ranges_survive_editing (void)
{
  const StrataRange ranges[] = { { 0, 1 }, { 680000001, 2000000000 }, { 172800000000001, STRATA_ALL_TIME.end } };
  StrataRange parsed;

  for (guint i = 0; i < G_N_ELEMENTS (ranges); i++)
    {
      g_autofree char *text = strata_range_to_text (ranges[i]);

      g_assert_true (strata_range_parse (text, &parsed, NULL));
      g_assert_cmpmem (&parsed, sizeof parsed, &ranges[i], sizeof parsed);
    }
  g_assert_true (strata_range_parse ("200 MS – 1.5s", &parsed, NULL));
  g_assert_cmpint (parsed.end - parsed.start, ==, 1300000000);
  g_assert_false (strata_range_parse ("2s - 1s", &parsed, NULL));
  g_assert_false (strata_range_parse ("2s", &parsed, NULL));
}

int
main (int argc, char **argv)
{
  g_autofree char *folder =
      g_build_filename (g_getenv ("TMPDIR") != NULL ? g_getenv ("TMPDIR") : "/tmp", "strata-XXXXXX", NULL);

  /* Before GLib first looks at it. */
  g_setenv ("TMPDIR", g_mkdtemp (folder), TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filters/any-history-equals-a-fresh-query", test_any_history_equals_a_fresh_query);
  g_test_add_func ("/filters/a-refused-one-leaves-the-old-one", test_a_refused_filter_leaves_the_old_one);
  g_test_add_func ("/filters/ranges-survive-editing", test_ranges_survive_editing);
  g_test_add_func ("/tree/stays-open-under-a-new-filter", test_a_tree_stays_open_under_a_new_filter);
  g_test_add_func ("/tree/hot-path-30000-deep", test_a_hot_path_30000_deep);
  g_test_add_func ("/list/keeps-items-and-selection", test_a_list_keeps_its_items_and_the_selection_its_rows);
  g_test_add_func ("/list/copied-names-are-not-formulas", test_copied_names_are_not_formulas);
  g_test_add_func ("/saved-view/keeps-the-workspace", test_saved_view_keeps_the_workspace);
  g_test_add_func ("/saved-view/each-version-opens", test_saved_view_of_each_version_opens);
  g_test_add_func ("/saved-view/version-1-keeps-its-meaning", test_saved_view_version_1_keeps_its_meaning);
  g_test_add_func ("/saved-view/as-editors-leave-it", test_saved_view_as_editors_leave_it);
  g_test_add_func ("/saved-view/bad-ones-are-refused", test_bad_saved_views_are_refused);
  g_test_add_func ("/saved-view/keeps-the-numbers-of-each-column", test_saved_view_keeps_the_numbers_of_each_column);
  g_test_add_func ("/jobs/a-last-one-waits-for-the-others", test_a_last_job_waits_for_the_others);
  g_test_add_func ("/opening/cancelling-and-closing-100-times", test_opening_cancelling_and_closing_100_times);

  int status = g_test_run ();
  g_rmdir (folder);
  return status;
}
