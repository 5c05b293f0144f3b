/* Values that are computed on demand, and the call trees that are kept in them. */
#include "base/lazy-table.h"
#include "support/profiles.h"

#define N_THREADS 4

static int n_computed, n_freed;

static gpointer
count_slowly (gpointer data, GCancellable *cancellable)
{
  g_atomic_int_inc (&n_computed);
  g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  return g_strdup ("value");
}

static void
count_free (gpointer value)
{
  n_freed++;
  g_free (value);
}

static gpointer
get_value (gpointer lazy)
{
  return strata_lazy_value_get (lazy, count_slowly, NULL, NULL, NULL);
}

static void
test_a_value_is_computed_once (void)
{
  StrataLazyValue *lazy = strata_lazy_value_new (g_free);
  GThread *threads[N_THREADS];

  n_computed = 0;
  g_assert_null (strata_lazy_value_peek (lazy));
  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("getter", get_value, lazy);
  for (guint i = 0; i < N_THREADS; i++)
    g_assert_cmpstr (g_thread_join (threads[i]), ==, "value");
  g_assert_cmpstr (strata_lazy_value_peek (lazy), ==, "value");
  g_assert_cmpint (n_computed, ==, 1);
  strata_lazy_value_free (lazy);
}

static gpointer
give_up (gpointer data, GCancellable *cancellable)
{
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_cancelled_work_is_done_again (void)
{
  StrataLazyValue *lazy = strata_lazy_value_new (g_free);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (strata_lazy_value_get (lazy, give_up, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpstr (get_value (lazy), ==, "value");
  strata_lazy_value_free (lazy);
}

static void
test_an_acquired_value_goes_with_its_last_user (void)
{
  StrataLazyTable *table = strata_lazy_table_new ();

  n_freed = 0;
  get_value (strata_lazy_table_acquire (table, "a", count_free));
  strata_lazy_table_acquire (table, "a", count_free);
  get_value (strata_lazy_table_acquire (table, "b", count_free));
  strata_lazy_table_release (table, "b");
  strata_lazy_table_release (table, "a");
  g_assert_cmpint (n_freed, ==, 0);
  strata_lazy_table_release (table, "a");
  g_assert_cmpint (n_freed, ==, 1);
  strata_lazy_table_free (table);
  g_assert_cmpint (n_freed, ==, 2);
}

static StrataQuery *
query_folding (StrataProfile *profile, const char *pattern)
{
  g_autoptr (StrataSettings) defaults = strata_settings_new ();
  g_autoptr (StrataSettings) settings =
      strata_settings_with (defaults, STRATA_SETTING_FOLD, (const char *[]){ pattern, NULL }, NULL);

  return strata_query_new (profile, NULL, STRATA_ALL_TIME, settings, NULL, NULL);
}

/* A request that is already cancelled gets only a tree that needs no building. */
static gboolean
has_tree (StrataProfile *profile, const char *pattern)
{
  g_autoptr (StrataQuery) query = query_folding (profile, pattern);
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();

  g_cancellable_cancel (cancelled);
  return strata_query_load_paths (query, cancelled, NULL) != NULL;
}

static void
test_a_call_tree_that_nothing_uses_is_dropped (void)
{
  g_autoptr (StrataProfile) profile = test_profile_from_stacks ("main;walk 30\n");
  g_autoptr (StrataQuery) kept = query_folding (profile, "kept");
  const char *const patterns[] = { "first", "second", "latest" };

  strata_query_get_paths (kept);
  for (guint i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      g_autoptr (StrataQuery) query = query_folding (profile, patterns[i]);

      strata_query_get_paths (query);
    }
  g_assert_true (has_tree (profile, "latest"));
  g_assert_true (has_tree (profile, "kept"));
  g_assert_false (has_tree (profile, "first"));
  g_assert_false (has_tree (profile, "second"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lazy/a-value-is-computed-once", test_a_value_is_computed_once);
  g_test_add_func ("/lazy/cancelled-work-is-done-again", test_cancelled_work_is_done_again);
  g_test_add_func ("/lazy/an-acquired-value-goes-with-its-last-user", test_an_acquired_value_goes_with_its_last_user);
  g_test_add_func ("/lazy/a-call-tree-that-nothing-uses-is-dropped", test_a_call_tree_that_nothing_uses_is_dropped);
  return g_test_run ();
}
