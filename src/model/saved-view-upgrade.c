#include "model/saved-view-upgrade.h"

#include "analysis/filter/filter.h"
#include "model/saved-view-names.h"

/* Version 1 read every expression as gprofng does. */
static char *
upgrade_expression (const char *expression)
{
  g_autofree char *spelt_out = strata_filter_spell_out (expression);

  return strata_saved_view_upgrade_names (spelt_out);
}

static gboolean
replace_second (const GMatchInfo *match, GString *result, gpointer unused)
{
  g_autofree char *whole = g_match_info_fetch (match, 0), *start = g_match_info_fetch (match, 1),
                  *end = g_match_info_fetch (match, 2);

  if (g_ascii_strtoull (start, NULL, 10) + 1 == g_ascii_strtoull (end, NULL, 10))
    g_string_append_printf (result, "Seconds == %s", start);
  else
    g_string_append (result, whole);
  return FALSE;
}

/* In version 1, a row of the view “seconds” filtered to the events that ended in that second. A test of Seconds also
 * cuts longer events at the second's edges. Only a chip that was made from rows has a label. */
static char *
upgrade_seconds (const StrataChip *chip)
{
  g_autoptr (GRegex) regex =
      g_regex_new ("(?<=^|\\()TSTAMP >= (\\d{1,9})s && TSTAMP < (\\d{1,9})s(?=$|\\))", 0, 0, NULL);

  return chip->label != NULL ? g_regex_replace_eval (regex, chip->expression, -1, 0, 0, replace_second, NULL, NULL)
                             : g_strdup (chip->expression);
}

static void
upgrade_setting (StrataViewSpec *spec, StrataSetting setting, char *(*upgrade) (const char *value))
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (const char *const *value = strata_settings_get_values (spec->settings, setting); *value != NULL; value++)
    {
      g_autofree char *upgraded = upgrade (*value);

      g_strv_builder_add (builder, upgraded);
    }

  g_auto (GStrv) values = g_strv_builder_end (builder);
  strata_view_spec_change_setting (spec, setting, (const char *const *) values, NULL);
}

void
strata_saved_view_upgrade (StrataViewSpec *spec)
{
  for (guint i = 0; i < spec->filters->n_chips; i++)
    {
      StrataChip *chip = &spec->filters->chips[i];
      g_autofree char *with_seconds = upgrade_seconds (chip);

      g_free (chip->expression);
      chip->expression = upgrade_expression (with_seconds);
    }
  for (GStrv name = spec->subject; *name != NULL; name++)
    {
      g_autofree char *old = *name;

      *name = strata_saved_view_upgrade_name (old);
    }
  upgrade_setting (spec, STRATA_SETTING_INDEX, upgrade_expression);
  upgrade_setting (spec, STRATA_SETTING_FOLD, strata_saved_view_upgrade_name);
}
