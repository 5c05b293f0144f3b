/* Who gets the blocked time that no look has seen. */
#include "record/blame.h"

#define MS ((gint64) 1000000)

static const StrataDoing text_fault = { STRATA_STATE_TEXT_FAULT, .stack = 1 };
static const StrataDoing reading = { STRATA_STATE_SLEEP, STRATA_REASON_DISK, .stack = 2 };

static gint64
sum_state (const GArray *shares, StrataState state)
{
  gint64 sum = 0;

  for (guint i = 0; i < shares->len; i++)
    if (g_array_index (shares, StrataShare, i).doing.state == state)
      sum += g_array_index (shares, StrataShare, i).length;
  return sum;
}

/* A thread was once seen in a text fault. Later it is blocked for 5 ms, in 20 waits, and reads for 1 ms. */
static GArray *
divide_unseen_waits (gint64 n_faults)
{
  StrataBlame *blame = strata_blame_new ();
  StrataSighting start = { 0 }, seen = { 10 * MS, .is_blocked = TRUE, .doing = text_fault }, before = { 20 * MS };
  StrataSighting after = { 30 * MS, { .major_faults = n_faults, .voluntary_switches = 20 } };

  g_array_unref (strata_blame_divide (blame, &start, &seen, 100));
  g_array_unref (strata_blame_divide (blame, &seen, &before, 100));
  strata_blame_add_hint (blame, MS, &reading);

  GArray *shares = strata_blame_divide (blame, &before, &after, 5000);
  strata_blame_free (blame);
  return shares;
}

static void
test_counted_faults_get_their_share (void)
{
  static const gint64 faults_and_time[][2] = { { 20, 4000 }, { 5, 1000 }, { 0, 0 } };

  for (guint i = 0; i < G_N_ELEMENTS (faults_and_time); i++)
    {
      g_autoptr (GArray) shares = divide_unseen_waits (faults_and_time[i][0]);

      g_assert_cmpint (sum_state (shares, STRATA_STATE_TEXT_FAULT), ==, faults_and_time[i][1]);
      g_assert_cmpint (sum_state (shares, STRATA_STATE_SLEEP), ==, 5000 - faults_and_time[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/blame/counted-faults-get-their-share", test_counted_faults_get_their_share);
  return g_test_run ();
}
