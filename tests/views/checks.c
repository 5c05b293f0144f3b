#include "views/checks.h"

StrataTable *
view_of_range (StrataProfile *profile, const char *view, gint64 start, gint64 end)
{
  g_autoptr (StrataQuery) whole = test_query_new (profile, NULL);
  g_autoptr (StrataQuery) query = strata_query_clip (whole, (StrataRange){ start, end });

  return test_view_compute (query, view);
}

StrataTable *
view_of (StrataProfile *profile, const char *view)
{
  return view_of_range (profile, view, STRATA_ALL_TIME.start, STRATA_ALL_TIME.end);
}

StrataQuery *
query_with (StrataProfile *profile, StrataSetting setting, const char *value)
{
  g_autoptr (StrataSettings) defaults = strata_settings_new ();
  g_autoptr (StrataSettings) settings = strata_settings_with (defaults, setting, (const char *[]){ value, NULL }, NULL);

  g_assert_nonnull (settings);
  return strata_query_new (profile, NULL, STRATA_ALL_TIME, settings, NULL, NULL);
}

void
assert_rows (const StrataTable *table, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint row = 0; row < table->n_rows; row++)
    {
      g_autofree char *name = strata_table_dup_name (table, row);

      g_string_append_printf (names, "%s%s", row > 0 ? "|" : "", name);
    }
  g_assert_cmpstr (names->str, ==, expected);
}

StrataTable *
find_detail (const GPtrArray *details, const char *id)
{
  for (guint i = 0; i < details->len; i++)
    if (g_str_equal (((StrataDetail *) g_ptr_array_index (details, i))->id, id))
      return ((StrataDetail *) g_ptr_array_index (details, i))->table;
  return NULL;
}

StrataSample *
add_sample (StrataProfile *profile, gint64 start, gint64 end, gint64 user, gint64 system)
{
  StrataSample sample = { .number = ++strata_profile_get_process (profile, 0)->n_samples, .start = start, .end = end };

  for (guint state = 0; state < STRATA_N_STATES; state++)
    sample.states[state] = STRATA_NOT_RECORDED;
  for (guint usage = 0; usage < STRATA_N_USAGES; usage++)
    sample.usage[usage] = STRATA_NOT_RECORDED;
  sample.states[STRATA_STATE_USER] = user;
  sample.states[STRATA_STATE_SYSTEM] = system;
  g_array_append_val (profile->samples, sample);
  return strata_profile_get_sample (profile, profile->samples->len - 1);
}
