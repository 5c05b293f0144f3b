#include "outcome.h"

/* A clock tick at 1 ms, then writes of 10 and 5000 bytes at 2 and 3 ms. */
static StrataProfile *
small_profile (void)
{
  StrataProfile *profile = test_profile_new ();
  const TestEvent writes[] = {
    TEST_EVENT (F (TIME) = 2000000, F (AMOUNT) = 10, F (TYPE) = 1, F (FD) = -1, F (THREAD) = 1),
    TEST_EVENT (F (TIME) = 3000000, F (AMOUNT) = 5000, F (TYPE) = 1, F (FD) = 3, F (THREAD) = 2,
                F (DURATION) = 1500000),
  };

  test_profile_add_events (profile, STRATA_KIND_CLOCK, &TEST_EVENT (F (TIME) = 1000000), 1);
  test_profile_add_events (profile, STRATA_KIND_IO, writes, G_N_ELEMENTS (writes));
  return profile;
}

static gint64
value_for_tick (StrataProfile *profile, const char *expression)
{
  g_autoptr (StrataSettings) defaults = strata_settings_new (),
                             settings = strata_settings_with_gprofng_rules (defaults);
  g_autoptr (StrataQuery) query = strata_query_new (profile, expression, STRATA_ALL_TIME, settings, NULL, NULL);
  const StrataEvents *ticks = strata_profile_find_events (profile, STRATA_KIND_CLOCK);
  gint64 value = 0;

  strata_filter_evaluate (strata_query_get_filter (query), ticks, ticks->chunks->pdata[0],
                          &(StrataPieces){ 1, &(guint16){ 0 } }, &value);
  return value;
}

static void
test_values (void)
{
  static const struct
  {
    const char *expression;
    gint64 value;
  } cases[] = {
    { "1+2*3", 9 },
    { "1 || 0 && 0", 0 },
    { "1 << 2 + 1", 5 },
    { "7 / 0 + 7 % 0", 0 },
    { "-1 < 0", 0 },
    { "~0 == -1", 1 },
    { "0x1F + 010", 39 },
    { "0 ? 1 : 0 ? 2 : 3", 3 },
    { "true + False", 1 },
    { "4KiB", 4096 },
    { "4 kib", 4096 },
    { "0.5MiB", 524288 },
    { "2kB", 2000 },
    { "010ms", 10000000 },
    { "3µs", 3000 },
    { "172799.999999999s", 172799999999999 },
    { ".5min", 30000000000 },
    { "1,2 IN 3,2,1", 1 },
    { "1,4 IN 3,2,1", 0 },
    { "1,4 some in 3,2,1", 1 },
    { "2,1 ORDERED IN 3,2,1", 1 },
    { "3,1 ORDERED IN 3,2,1", 0 },
    { "1 IN (5, THRID)", 1 },
    { "\ttstamp\r\n/ 1ms", 1 },
    { "Threads", 0x100000001 },
    { "IONBYTE + 1", STRATA_NOT_RECORDED },
    { "SIZE + 1", STRATA_NOT_RECORDED },
  };
  g_autoptr (StrataProfile) profile = small_profile ();

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s", cases[i].expression);
      g_assert_cmpint (value_for_tick (profile, cases[i].expression), ==, cases[i].value);
    }
}

static void
test_undefined_passes (void)
{
  g_autoptr (StrataProfile) profile = small_profile ();

  ASSERT_PASSES (profile, "IONBYTE > 100", "101");
  ASSERT_PASSES (profile, "!(IONBYTE > 100)", "110");
  ASSERT_PASSES (profile, "IONBYTE > 100 && THRID == 3", "001");
  ASSERT_PASSES (profile, "!(IONBYTE > 100 || THRID == 1)", "010");
  ASSERT_PASSES (profile, "HAS_PROP(IOFD)", "111");
  ASSERT_PASSES (profile, "IOFD < 0", "100");
  ASSERT_PASSES (profile, "IOFD == -1", "110");
  ASSERT_PASSES (profile, "OMPSTATE == 7", "111");
}

static void
test_own_names_are_false_where_absent (void)
{
  g_autoptr (StrataProfile) profile = small_profile ();

  ASSERT_PASSES (profile, "SIZE > 4KiB", "001");
  ASSERT_PASSES (profile, "SIZE + 1 < 4KiB", "010");
  ASSERT_PASSES (profile, "!(SIZE > 4KiB)", "110");
  ASSERT_PASSES (profile, "!SIZE", "100");
  ASSERT_PASSES (profile, "LATENCY >= 1.5ms", "001");
  ASSERT_PASSES (profile, "TSTAMP_LO < 2ms", "101");
}

static void
test_errors_have_a_column (void)
{
  static const struct
  {
    const char *expression;
    guint column;
  } cases[] = {
    { "THRID ==", 9 },
    { "THRID = 1", 7 },
    { "(THRID == 1", 12 },
    { "THRID == 1)", 11 },
    { "1 < 2 < 3", 7 },
    { "1 IN 2 IN 3", 8 },
    { "NOPE > 1", 1 },
    { "SIZE > 4XB", 8 },
    { "SIZE > 1.5", 8 },
    { "FILE == 'a", 9 },
    { "FILE == a", 9 },
    { "FILE > 'a'", 1 },
    { "OP == 'wrote'", 7 },
    { "'é' == FILE $", 13 },
    { "AT_LINE('a')", 1 },
    { "LIVE_AT(SIZE)", 9 },
    { "1 IN FNAME(\"(\")", 12 },
    { "STACK", 1 },
    { "SIZE ~ 'a'", 1 },
    { "09", 1 },
    { "18446744073709551616", 1 },
    { "20000000TiB", 1 },
    { "\xff", 1 },
    { "1 ? 2", 6 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      guint column = 0;

      g_assert_false (strata_filter_check (cases[i].expression, NULL, &column, NULL, &error));
      g_assert_error (error, STRATA_ERROR, STRATA_ERROR_USAGE);
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      g_test_message ("%s", error->message);
      g_assert_cmpuint (column, ==, cases[i].column);
    }
}

static gboolean
draws_caution (const char *expression)
{
  g_autofree char *caution = NULL;

  g_assert_true (strata_filter_check (expression, NULL, NULL, &caution, NULL));
  return caution != NULL;
}

static void
test_two_readings_are_refused (void)
{
  static const struct
  {
    const char *expression;
    const char *gprofng;
    const char *c;
    const char *spelt_out;
  } cases[] = {
    { "SIZE == 512+2*256", "(512+2)*256", "512+(2*256)", "SIZE == (512+2)*256" },
    { "TID || SIZE && ERRNO", "(TID || SIZE) && ERRNO", "TID || (SIZE && ERRNO)", "(TID || SIZE) && ERRNO" },
    { "1 << 2 * 3 + (4) * -5", "((1 << 2) * 3 + (4)) * -5", "1 << (2 * 3 + ((4) * -5))", "((1 << 2) * 3 + (4)) * -5" },
    { "1 | 2 & 3 ^ 4 || 5", "(1 | 2) & 3 ^ 4 || 5", "1 | (2 & 3 ^ 4) || 5", "(1 | 2) & 3 ^ 4 || 5" },
    { "SIZE && TID IN (1, 2)", "(SIZE && TID) IN (1, 2)", "SIZE && (TID IN (1, 2))", "(SIZE && TID) IN (1, 2)" },
    { "TID IN 1, 2 && SIZE", "TID IN 1, (2 && SIZE)", "(TID IN 1, 2) && SIZE", "TID IN 1, (2 && SIZE)" },
    { "TID == (1, 2)", "1", "2", "TID == (1)" },
    { "1+2*3 > 4, 5+6*7", "(1+2)*3", "1+(2*3)", "(1+2)*3 > 4" },
    { "1 || (TID, 2) && 3", "(1 || (TID, 2)) && 3", "1 || ((TID, 2) && 3)", "(1 || (TID)) && 3" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *readings =
          g_strdup_printf ("gprofng reads “%s”, and C reads “%s”", cases[i].gprofng, cases[i].c);
      g_autofree char *spelt_out = strata_filter_spell_out (cases[i].expression);
      g_autoptr (GError) error = NULL;

      g_assert_false (strata_filter_check (cases[i].expression, NULL, NULL, NULL, &error));
      g_test_message ("%s", error->message);
      g_assert_nonnull (strstr (error->message, readings));
      g_assert_cmpstr (spelt_out, ==, cases[i].spelt_out);
      g_assert_false (draws_caution (spelt_out));
    }
}

static void
test_numbers_of_one_run (void)
{
  static const char *const cases[][2] = {
    { "FILE == 'a' && STACKID == 4", "STACKID" },
    { "!(lwpid IN 7, 8)", "lwpid" },
    { "SIZE > 0 || THREAD_INDEX == 0", "THREAD_INDEX" },
    { "ADDRESS >> 12 == 0x7f00", "ADDRESS" },
    { "SIZE ? IN_FRAME(3) : 0", "IN_FRAME" },
    { "(12 IN STACK)", "STACK" },
    { "PID == 4711", "PID" },
    { "THREAD == 'writer (4713)'", "THREAD" },
    { "FILE == \"address.db\" && FILE != 'it\\'s STACKID' && THRID == 4" },
    { "TID == PID && SIZE > 100" },
    { "ADDRESS != 0" },
    { "(FNAME(\"main\") SOME IN STACK) && (IOVFD IN FILEIOVFD(\"a\")) && (12 IN STACKL)" },
    { "THREAD == 'writer' && FILE == 'copy (2)'" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = strata_filter_find_run_number (cases[i][0], STRATA_NO_RANKS);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
  g_assert_null (strata_filter_find_run_number ("RANK == 3", STRATA_RANKS_ARE_PIDS));
  g_assert_null (strata_filter_find_run_number ("RANK == 3", STRATA_RANKS_BESIDE_PIDS));
}

static void
test_cautions (void)
{
  g_assert_false (draws_caution ("SIZE > 2 * 3 + 1"));
  g_assert_false (draws_caution ("TID == 1 && TID == 2 || SIZE > 3"));
  g_assert_false (draws_caution ("TID == 1 || (TID == 2 && (TID IN (1, 2)))"));
  g_assert_false (draws_caution (" "));
  g_assert_true (draws_caution ("LEAF IN FNAME(\"a|b\")"));
  g_assert_false (draws_caution ("LEAF IN FNAME(\"(a|b)\")"));
}

static gboolean
accepts_repeated (const char *before, const char *after, guint times)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 2 * times + 1; i++)
    g_string_append (text, i < times ? before : i == times ? "TID" : after);
  return strata_filter_check (text->str, NULL, NULL, NULL, NULL);
}

static void
test_limits (void)
{
  g_assert_true (accepts_repeated ("(", ")", 200));
  g_assert_false (accepts_repeated ("(", ")", 201));
  g_assert_false (accepts_repeated ("!", "", 100000));
  g_assert_false (accepts_repeated ("1 ? 1 : ", "", 100000));
  g_assert_false (accepts_repeated ("LIVE_AT(", ")", 100000));
  g_assert_true (accepts_repeated ("TID == 1 || ", "", 2000));
  g_assert_false (accepts_repeated ("TID == 1 || ", "", 30000));
  g_assert_false (accepts_repeated ("(TID, ", " IN (TID, TID))", 90));
}

static void
assert_selects (const char *list, const char *expected)
{
  g_autoptr (StrataProfile) profile = small_profile ();
  g_autofree char *expression = strata_filter_from_selector ("THRID", list, NULL);

  if (expected == NULL)
    g_assert_null (expression);
  else
    ASSERT_PASSES (profile, expression, expected);
}

static void
test_selectors (void)
{
  assert_selects ("ALL", "111");
  assert_selects ("1,3-5", "101");
  assert_selects (" 2 - 3 ", "011");
  assert_selects ("2:1,3+1:2", "010");
  assert_selects ("1:1+all:3", "101");
  for (const char *const *bad = (const char *const[]){ "", "1,", "3-1", "1-", "x", "1:", "1+", "1:2:3", NULL }; *bad;
       bad++)
    assert_selects (*bad, NULL);
}

static void
assert_samples (StrataProfile *profile, const char *expression, const char *expected, gboolean finer)
{
  g_autoptr (StrataQuery) query = test_query_new (profile, expression);

  for (guint i = 0; i < profile->samples->len; i++)
    g_assert_cmpint (strata_filter_keeps_sample (strata_query_get_filter (query), i), ==, expected[i] == '1');
  g_assert_cmpint (strata_filter_is_finer_than_samples (strata_query_get_filter (query)), ==, finer);
}

static void
test_samples (void)
{
  g_autoptr (StrataProfile) profile = small_profile ();
  const StrataSample samples[] = { { .number = 1, .end = 1000000 }, { .number = 2, .start = 1000000, .end = 2500000 } };

  g_array_append_vals (profile->samples, samples, 2);
  strata_profile_get_process (profile, 0)->n_samples = 2;
  ASSERT_PASSES (profile, "SAMPLE_MAP == 2", "010");
  ASSERT_PASSES (profile, "SAMPLE_MAP == -1", "001");
  assert_samples (profile, "SAMPLE_MAP == 2", "01", FALSE);
  assert_samples (profile, "TSTAMP < 0.5ms", "10", FALSE);
  assert_samples (profile, "PROCESS != 'app'", "00", FALSE);
  assert_samples (profile, "FILE == 'a' && SAMPLE == 1", "10", TRUE);
  assert_samples (profile, "!(FILE == 'a') && THRID == 9", "11", TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filter/values", test_values);
  g_test_add_func ("/filter/undefined-passes", test_undefined_passes);
  g_test_add_func ("/filter/own-names-are-false-where-absent", test_own_names_are_false_where_absent);
  g_test_add_func ("/filter/errors-have-a-column", test_errors_have_a_column);
  g_test_add_func ("/filter/two-readings-are-refused", test_two_readings_are_refused);
  g_test_add_func ("/filter/numbers-of-one-run", test_numbers_of_one_run);
  g_test_add_func ("/filter/cautions", test_cautions);
  g_test_add_func ("/filter/limits", test_limits);
  g_test_add_func ("/filter/selectors", test_selectors);
  g_test_add_func ("/filter/samples", test_samples);
  return g_test_run ();
}
