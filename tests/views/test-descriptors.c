/* The tables and keys that describe columns, kinds of event, settings and units. */
#include "analysis/catalog.h"
#include "profile/wait-calls.h"

static void
assert_id (StrataColumnKey key, const char *expected)
{
  g_autofree char *id = strata_column_key_dup_id (&key);

  g_assert_cmpstr (id, ==, expected);
}

static void
test_ids_are_made_from_keys (void)
{
  assert_id ((StrataColumnKey){ "iotime" }, "iotime");
  assert_id ((StrataColumnKey){ "iotime", STRATA_FLAVOR_EXCLUSIVE, .role = STRATA_ROLE_BASELINE }, "baseline.e.iotime");
  assert_id ((StrataColumnKey){ "iotime", STRATA_FLAVOR_INCLUSIVE, .role = STRATA_ROLE_CHANGE, 1 }, "delta2.i.iotime");
  assert_id ((StrataColumnKey){ "cycles", STRATA_FLAVOR_INCLUSIVE, STRATA_STATISTIC_DEVIATION, STRATA_ROLE_CHANGE, 0,
                                STRATA_UNCERTAINTY_LOW },
             "low.delta.stddev.i.cycles");
}

static void
test_users_may_leave_out_leading_parts (void)
{
  StrataColumnKey key = { "iotime", STRATA_FLAVOR_INCLUSIVE, .role = STRATA_ROLE_CHANGE };

  g_assert_true (strata_column_key_is_meant_by (&key, "IOTime"));
  g_assert_true (strata_column_key_is_meant_by (&key, "i.iotime"));
  g_assert_true (strata_column_key_is_meant_by (&key, "delta.i.iotime"));
  g_assert_false (strata_column_key_is_meant_by (&key, "e.iotime"));
  g_assert_false (strata_column_key_is_meant_by (&key, "delta2.i.iotime"));
  g_assert_false (strata_column_key_is_meant_by (&key, "time"));
}

/* Hardware counters have names like this one. */
static void
test_a_dot_in_a_name_is_part_of_it (void)
{
  StrataColumnKey key = { "delta.i.misses" },
                  lookalike = { "misses", STRATA_FLAVOR_INCLUSIVE, .role = STRATA_ROLE_CHANGE };

  g_assert_false (strata_column_key_equal (&key, &lookalike));
  g_assert_true (strata_column_key_is_own (&key, STRATA_FLAVOR_NONE));
  g_assert_false (strata_column_key_is_meant_by (&key, "misses"));
}

static void
assert_is_opaque (StrataThemeColors colors)
{
  g_assert_cmphex (colors.light & colors.dark & 0xff, ==, 0xff);
}

static void
test_every_kind_is_described_in_full (void)
{
  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      const StrataKindInfo *info = &strata_kinds[kind];
      const char *views[] = { info->default_view, info->stack_view, info->size_view };

      g_assert_nonnull (info->id);
      g_assert_nonnull (info->title);
      g_assert_cmpuint (info->shown_fields, !=, 0);
      g_assert_cmpfloat (info->track_height, >=, 1);
      g_assert_true (info->least_fill > 0 && info->least_fill <= 1);
      if (info->categories == NULL)
        assert_is_opaque (info->colors);
      for (guint i = 0; i < info->n_categories; i++)
        assert_is_opaque (strata_kind_get_category (kind, i)->colors);
      for (guint i = 0; i < G_N_ELEMENTS (views); i++)
        g_assert_true (views[i] == NULL || (strata_view_find (views[i], NULL)->kinds & STRATA_KIND_BIT (kind)));
      g_assert_cmpuint (info->priority, >, 0);
      for (StrataKind other = 0; other < kind; other++)
        g_assert_cmpuint (strata_kinds[other].priority, !=, info->priority);
    }
}

static void
test_every_kind_can_be_chosen (void)
{
  g_autoptr (StrataSettings) defaults = strata_settings_new ();

  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      g_autoptr (StrataSettings) settings = strata_settings_with (
          defaults, STRATA_SETTING_EVENT_KIND, (const char *[]){ strata_kinds[kind].id, NULL }, NULL);

      g_assert_true (strata_settings_has (settings, STRATA_SETTING_EVENT_KIND, strata_kinds[kind].id));
      g_assert_false (strata_settings_has (settings, STRATA_SETTING_EVENT_KIND, "auto"));
    }
}

static void
test_a_wait_is_known_by_its_call (void)
{
  g_assert_cmpint (strata_wait_call_get_activity ("pthread_rwlock_wrlock"), ==, STRATA_ACTIVITY_LOCK_MUTEX);
  g_assert_cmpint (strata_wait_call_get_activity ("___pthread_mutex_lock@@GLIBC_2.2.5"), ==,
                   STRATA_ACTIVITY_LOCK_MUTEX);
  g_assert_cmpint (strata_wait_call_get_activity ("pthread_cond_wait"), ==, STRATA_ACTIVITY_LOCK_CONDITION);
  g_assert_cmpint (strata_wait_call_get_activity ("wait_with_mutex"), ==, STRATA_ACTIVITY_LOCK);
}

static void
assert_shown_as (StrataUnit unit, gint64 value, const char *expected)
{
  g_autofree char *text = strata_format_value (unit, value);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_units_are_read_and_shown (void)
{
  g_assert_cmpint (strata_unit_parse_multiple (STRATA_UNIT_BYTES, "mib"), ==, 1048576);
  g_assert_cmpint (strata_unit_parse_multiple (STRATA_UNIT_BYTES, "MB"), ==, 1000000);
  g_assert_cmpint (strata_unit_parse_multiple (STRATA_UNIT_BYTES, "ms"), ==, 0);
  g_assert_cmpint (strata_unit_parse_multiple (STRATA_UNIT_NS, "ms"), ==, 1000000);
  assert_shown_as (STRATA_UNIT_BYTES, 1023, "1023 B");
  assert_shown_as (STRATA_UNIT_BYTES, 1024, "1.00 KiB");
  assert_shown_as (STRATA_UNIT_BYTES, G_MAXINT64, "8.00 EiB");
  assert_shown_as (STRATA_UNIT_NS, 999499999, "999 ms");
  assert_shown_as (STRATA_UNIT_NS, -999500000, "-1.00 s");
  assert_shown_as (STRATA_UNIT_NS, 7200 * STRATA_SECOND, "7200 s");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/columns/ids-are-made-from-keys", test_ids_are_made_from_keys);
  g_test_add_func ("/columns/users-may-leave-out-leading-parts", test_users_may_leave_out_leading_parts);
  g_test_add_func ("/columns/a-dot-in-a-name-is-part-of-it", test_a_dot_in_a_name_is_part_of_it);
  g_test_add_func ("/kinds/every-kind-is-described-in-full", test_every_kind_is_described_in_full);
  g_test_add_func ("/kinds/every-kind-can-be-chosen", test_every_kind_can_be_chosen);
  g_test_add_func ("/kinds/a-wait-is-known-by-its-call", test_a_wait_is_known_by_its_call);
  g_test_add_func ("/units/are-read-and-shown", test_units_are_read_and_shown);
  return g_test_run ();
}
