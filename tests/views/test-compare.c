#include "analysis/catalog.h"
#include "analysis/compare/compare.h"
#include "analysis/compare/heading.h"
#include "views/checks.h"

#include <math.h>

static StrataTable *
compare (const char *view, const char *mode, StrataProfile *before, StrataProfile *after)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (StrataQuery) first = query_with (before, STRATA_SETTING_COMPARE, mode);
  g_autoptr (StrataQuery) last = query_with (after, STRATA_SETTING_COMPARE, mode);
  StrataTable *table =
      strata_compare_view (strata_view_find (view, NULL), (StrataQuery *[]){ first, last }, 2, NULL, NULL, &error);

  g_assert_no_error (error);
  return table;
}

static double
get_real (const StrataTable *table, const char *row, const char *column)
{
  return strata_table_get_real (table, strata_table_find_column_by_id (table, column),
                                strata_table_find_row (table, row));
}

static void
test_rows_come_and_go (void)
{
  g_autoptr (StrataProfile) before = test_profile_new (), after = test_profile_new ();

  ADD_EVENTS (before, IO, IO_CALL (WRITE, 0, 50, 40, 100), IO_CALL (WRITE, 1, 90, 10, 7));
  ADD_EVENTS (after, IO, IO_CALL (WRITE, 0, 50, 10, 100), IO_CALL (WRITE, 2, 90, 5, 9));

  g_autoptr (StrataTable) files = compare ("files", "all", before, after);
  assert_rows (files, "a|c|b");
  g_assert_cmpint (test_table_get (files, "a", "delta.iowritetime"), ==, -30);
  g_assert_cmpfloat (get_real (files, "a", "ratio.iowritetime"), ==, 0.25);
  g_assert_cmpint (test_table_get (files, "b", "iowritebytes"), ==, 0);
  g_assert_cmpint (test_table_get (files, "b", "baseline.iowritebytes"), ==, 7);
  g_assert_true (isnan (get_real (files, "c", "ratio.iowritebytes")));
  g_assert_cmpint (test_table_get (files, NULL, "delta.iowritebytes"), ==, 2);

  g_autoptr (StrataTable) deltas = compare ("files", "delta", before, after);
  g_assert_null (strata_table_find_column_by_id (deltas, "baseline.iotime"));
  g_assert_null (strata_table_find_column_by_id (deltas, "ratio.iotime"));
  g_assert_cmpint (test_table_get (deltas, NULL, "delta.iotime"), ==, -35);
}

static void
test_unmeasured_is_not_zero (void)
{
  g_autoptr (StrataProfile) before = test_profile_new (), after = test_profile_new ();

  ADD_EVENTS (after, IO, IO_CALL (WRITE, 0, 50, 10, 100));

  g_autoptr (StrataTable) files = compare ("files", "all", before, after);
  g_assert_cmpint (test_table_get (files, "a", "baseline.iowritebytes"), ==, STRATA_NOT_RECORDED);
  g_assert_cmpint (test_table_get (files, "a", "delta.iowritebytes"), ==, STRATA_NOT_RECORDED);
  g_assert_cmpstr (strata_warnings_get (files->warnings, 0)->code, ==, "not-recorded");
}

static void
test_buckets_stay_in_order (void)
{
  g_autoptr (StrataProfile) before = test_profile_new (), after = test_profile_new ();

  ADD_EVENTS (before, IO, IO_CALL (WRITE, 0, MS, 1500, 1), IO_CALL (WRITE, 0, MS, 5000, 1));
  ADD_EVENTS (after, IO, IO_CALL (WRITE, 0, MS, 3000, 1));

  g_autoptr (StrataTable) latencies = compare ("io-latencies", "all", before, after);
  assert_rows (latencies, ">1–2 µs|>2–4 µs|>4–8 µs");
  g_assert_cmpint (test_table_get (latencies, ">2–4 µs", "delta.iotime"), ==, 3000);
}

static void
test_trees_match_by_path (void)
{
  g_autoptr (StrataProfile) before = test_profile_from_stacks ("main;a;leaf 10\nmain;b;leaf 20");
  g_autoptr (StrataProfile) after = test_profile_from_stacks ("main;b;leaf 5\nmain;c;leaf 1");
  g_autoptr (StrataTable) tree = compare ("calltree", "all", before, after);
  const StrataColumn *delta = strata_table_find_column_by_id (tree, "delta.e.totalcpu");

  assert_rows (tree, "main|b|leaf|c|leaf|a|leaf");
  g_assert_cmpint (delta->values[2], ==, -15);
  g_assert_cmpint (delta->values[4], ==, 1);
  g_assert_cmpint (delta->values[6], ==, -10);
  g_assert_cmpuint (tree->parents[6], ==, 5);
  g_assert_cmpuint (tree->parents[5], ==, 0);
}

static void
test_callers_are_of_one_function (void)
{
  g_autoptr (StrataProfile) before = test_profile_from_stacks ("main;x;old 90\nmain;y;new 10");
  g_autoptr (StrataProfile) after = test_profile_from_stacks ("main;x;old 1\nmain;y;new 10");
  g_autoptr (StrataTable) callers = compare ("callers", "all", before, after);

  assert_rows (callers, "y");
}

static void
add_tick (StrataProfile *profile, guint thread, const char *stack, gint64 weight)
{
  ADD_EVENTS (profile, CLOCK,
              TEST_EVENT (F (TIME) = 1, F (THREAD) = thread, F (AMOUNT) = weight,
                          F (STACK) = test_profile_add_stack (profile, stack)));
}

static void
test_threads_match_by_job (void)
{
  g_autoptr (StrataProfile) before = test_profile_new (), after = test_profile_new ();

  add_tick (before, 1, "reader", 100);
  add_tick (before, 2, "writer", 7);
  add_tick (after, 1, "writer", 9);
  add_tick (after, 2, "reader", 1);

  g_autoptr (StrataTable) threads = compare ("threads", "all", before, after);
  g_assert_cmpint (test_table_get (threads, "Thread 2 (102)", "delta.totalcpu"), ==, 2);
  g_assert_cmpint (test_table_get (threads, "Thread 3 (103)", "delta.totalcpu"), ==, -99);
}

static void
test_call_sites_keep_their_order (void)
{
  g_autoptr (StrataProfile) before = test_profile_new (), after = test_profile_new ();

  /* The edit moved both calls down by five lines, and made the first the cheaper one. */
  ADD_EVENTS (before, IO, IO_CALL (WRITE, 0, 100, 90, 1, F (STACK) = test_profile_add_stack (before, "save:10")),
              IO_CALL (WRITE, 0, 200, 20, 1, F (STACK) = test_profile_add_stack (before, "save:15")));
  ADD_EVENTS (after, IO, IO_CALL (WRITE, 0, 100, 20, 1, F (STACK) = test_profile_add_stack (after, "save:20")),
              IO_CALL (WRITE, 0, 200, 1, 1, F (STACK) = test_profile_add_stack (after, "save:15")));

  g_autoptr (StrataTable) stacks = compare ("io-stacks", "all", before, after);
  g_assert_cmpint (test_table_get (stacks, "save (app.c:15)", "delta.iotime"), ==, -89);
  g_assert_cmpint (test_table_get (stacks, "save (app.c:20)", "delta.iotime"), ==, 0);
}

static void
test_noise_is_dimmed (void)
{
  g_autoptr (StrataProfile) before = test_profile_from_stacks ("steady 1000\nfaster 1000");
  g_autoptr (StrataProfile) after = test_profile_from_stacks ("steady 1100\nfaster 600");

  /* 100 ticks against 110 are within twice the square root of 210; against 60 they are not. */
  strata_profile_get_process (before, 0)->tick = strata_profile_get_process (after, 0)->tick = 10;

  g_autoptr (StrataTable) functions = compare ("functions", "all", before, after);
  const StrataColumn *delta = strata_table_find_column_by_id (functions, "delta.e.totalcpu");
  g_assert_true (strata_table_is_dimmed (functions, delta, strata_table_find_row (functions, "steady")));
  g_assert_false (strata_table_is_dimmed (functions, delta, strata_table_find_row (functions, "faster")));
}

static void
test_elapsed_time_leads (void)
{
  g_autoptr (StrataProfile) before = test_profile_new (), after = test_profile_new ();

  strata_profile_get_run (before, 0)->end = 5700 * MS;
  strata_profile_get_run (after, 0)->end = 2100 * MS;

  g_autoptr (StrataQuery) first = test_query_new (before, NULL), last = test_query_new (after, NULL);
  g_autofree char *line = strata_compare_describe_elapsed ((StrataQuery *[]){ first, last }, 2);
  g_assert_cmpstr (line, ==, "Elapsed time: 5.70 s → 2.10 s (−3.60 s, ×0.37)");
}

static int
compare_values (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (gint64));
}

/* The values other than 0 in a column, with its total, in some order that depends only on them. */
static GArray *
list_values (const StrataTable *table, const char *prefix, const char *id)
{
  g_autofree char *full_id = g_strconcat (prefix, id, NULL);
  const StrataColumn *column = strata_table_find_column_by_id (table, full_id),
                     *rules = strata_table_find_column (table, "rule");
  GArray *values = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint row = 0; row <= table->n_rows; row++)
    {
      gint64 value = strata_table_get_value (table, column, row);
      g_autofree char *rule = rules != NULL && row < table->n_rows ? rules->dup_text (table, rules, row) : NULL;

      /* Only a comparison has the findings about what changed. */
      if (value != 0 && value != STRATA_NOT_RECORDED && g_strcmp0 (rule, "changed") != 0)
        g_array_append_val (values, value);
    }
  g_array_sort (values, compare_values);
  return values;
}

static void
assert_side_is_alone (const StrataTable *compared, const char *prefix, StrataQuery *query)
{
  g_autoptr (StrataTable) alone = test_view_compute (query, compared->view->id);

  for (guint i = 0; i < alone->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (alone->columns, i);

      if ((column->flags & STRATA_COLUMN_ATTRIBUTE) || column->dup_text != NULL)
        continue;

      g_autoptr (GArray) own = list_values (alone, "", column->id), side = list_values (compared, prefix, column->id);
      g_assert_cmpmem (own->data, own->len * sizeof (gint64), side->data, side->len * sizeof (gint64));
    }
}

static void
test_each_column_equals_its_run_alone (void)
{
  static const char *const prefixes[] = { "baseline.", "baseline2.", "" };
  g_autoptr (GPtrArray) queries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);

  for (guint seed = 0; seed < G_N_ELEMENTS (prefixes); seed++)
    {
      g_autoptr (StrataProfile) profile = test_profile_new_random (seed, 200);

      g_ptr_array_add (queries, test_query_new (profile, NULL));
    }
  for (const StrataView *const *view = strata_views (); *view != NULL; view++)
    {
      if ((*view)->subject == STRATA_SUBJECT_FUNCTION)
        continue;

      g_autoptr (StrataTable) compared =
          strata_compare_view (*view, (StrataQuery **) queries->pdata, queries->len, NULL, NULL, NULL);
      g_assert_nonnull (compared);
      for (guint side = 0; side < G_N_ELEMENTS (prefixes); side++)
        assert_side_is_alone (compared, prefixes[side], g_ptr_array_index (queries, side));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compare/rows-come-and-go", test_rows_come_and_go);
  g_test_add_func ("/compare/unmeasured-is-not-zero", test_unmeasured_is_not_zero);
  g_test_add_func ("/compare/buckets-stay-in-order", test_buckets_stay_in_order);
  g_test_add_func ("/compare/trees-match-by-path", test_trees_match_by_path);
  g_test_add_func ("/compare/callers-are-of-one-function", test_callers_are_of_one_function);
  g_test_add_func ("/compare/threads-match-by-job", test_threads_match_by_job);
  g_test_add_func ("/compare/call-sites-keep-their-order", test_call_sites_keep_their_order);
  g_test_add_func ("/compare/noise-is-dimmed", test_noise_is_dimmed);
  g_test_add_func ("/compare/elapsed-time-leads", test_elapsed_time_leads);
  g_test_add_func ("/compare/each-column-equals-its-run-alone", test_each_column_equals_its_run_alone);
  return g_test_run ();
}
