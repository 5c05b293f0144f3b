#include "analysis/settings/settings.h"

#include "profile/kinds.h"

#include <glib/gi18n-lib.h>

#define SWITCH STRATA_SETTING_TYPE_SWITCH
#define CHOICE STRATA_SETTING_TYPE_CHOICE
#define NUMBER STRATA_SETTING_TYPE_NUMBER
#define TEXT STRATA_SETTING_TYPE_TEXT
#define LIST STRATA_SETTING_TYPE_LIST
#define CHOICES(...)                                                                                                   \
  CHOICE, .choices = (const StrataTerm[])                                                                              \
  {                                                                                                                    \
    __VA_ARGS__, { NULL }                                                                                              \
  }

const StrataSettingInfo strata_setting_infos[] = {
  [STRATA_SETTING_MODE] = { "mode", N_ ("Java Stacks"),
                            CHOICES ({ "user", N_ ("User") }, { "expert", N_ ("Expert") },
                                     { "machine", N_ ("Machine") }) },
  [STRATA_SETTING_INLINE] = { "inline", N_ ("Show Inlined Functions"), SWITCH },
  [STRATA_SETTING_NAMES] = { "names", N_ ("Function Names"),
                             CHOICES ({ "long", N_ ("Long") }, { "short", N_ ("Short") },
                                      { "mangled", N_ ("Mangled") }) },
  [STRATA_SETTING_LIBRARY_SUFFIX] = { "library-suffix", N_ ("Show Library Names"), SWITCH },
  [STRATA_SETTING_HIDE_LIBRARY] = { "hide-library", N_ ("Hidden Libraries"), LIST, "NAME" },
  [STRATA_SETTING_API_LIBRARY] = { "api-library", N_ ("API-Only Libraries"), LIST, "NAME" },
  [STRATA_SETTING_FOLD] = { "fold", N_ ("Functions Folded into Their Callers"), LIST, "PATTERN" },
  [STRATA_SETTING_HIDE_IDLE] = { "hide-idle", N_ ("Hide Idle Waiting"), SWITCH },
  [STRATA_SETTING_DEBUGINFOD] = { "debuginfod", N_ ("Download Debug Information"), SWITCH, .needs_consent = TRUE },
  [STRATA_SETTING_PATH_MAP] = { "path-map", N_ ("Path Mappings"), LIST, "OLD=NEW" },
  [STRATA_SETTING_SOURCE_DIR] = { "source-dir", N_ ("Source Folders"), LIST, "FOLDER" },
  [STRATA_SETTING_SCOPE] = { "scope", N_ ("Code Shown"),
                             CHOICES ({ "function", N_ ("Function") }, { "file", N_ ("File") }) },
  [STRATA_SETTING_HEX] = { "hex", N_ ("Show Instruction Bytes"), SWITCH },
  [STRATA_SETTING_INTERLEAVE] = { "interleave", N_ ("Show Source Among Instructions"), SWITCH },
  [STRATA_SETTING_HOT_THRESHOLD] = { "hot-threshold", N_ ("Hot Line Threshold (%)"), NUMBER, "PERCENT", 75, 100 },
  [STRATA_SETTING_HIDE_REMARKS] = { "hide-remarks", N_ ("Compiler Remarks Left Out"), LIST, "CLASS" },
  [STRATA_SETTING_DERIVE] = { "derive", N_ ("Derived Metrics"), LIST, "NAME=FORMULA" },
  [STRATA_SETTING_INDEX] = { "index", N_ ("Group by Expression"), TEXT, "EXPR" },
  [STRATA_SETTING_EVENT_KIND] = { "event-kind", N_ ("Kind of Event"), CHOICES ({ "auto", N_ ("Automatic") }),
                                  .offers_kinds = TRUE },
  [STRATA_SETTING_MEMORY_UNIT] = { "memory-unit", N_ ("Group Memory by"),
                                   CHOICES ({ "cache-line", N_ ("Cache Line") }, { "page", N_ ("Page") },
                                            { "mapping", N_ ("Mapping") }) },
  [STRATA_SETTING_COMPARE] = { "compare", N_ ("Comparison Columns"),
                               CHOICES ({ "all", N_ ("All") }, { "side", N_ ("Side by Side") },
                                        { "delta", N_ ("Difference") }, { "ratio", N_ ("Ratio") }) },
  [STRATA_SETTING_LANES] = { "lanes", N_ ("A Lane for Each"),
                             CHOICES ({ "thread", N_ ("Thread") }, { "cpu", N_ ("CPU") },
                                      { "process", N_ ("Process") }) },
  [STRATA_SETTING_PACK_LANES] = { "pack-lanes", N_ ("Pack Processes into Shared Lanes"),
                                  CHOICES ({ "auto", N_ ("Automatic") }, { "always", N_ ("Always") },
                                           { "never", N_ ("Never") }) },
  [STRATA_SETTING_HIDE_DATA] = { "hide-data", N_ ("Data Left Out of Lanes"), LIST, "KIND" },
  [STRATA_SETTING_LANE_COLOR] = { "lane-color", N_ ("Color Lanes By"),
                                  CHOICES ({ "auto", N_ ("Automatic") }, { "state", N_ ("State") },
                                           { "function", N_ ("Function") }) },
  [STRATA_SETTING_CALL_DEPTH] = { "call-depth", N_ ("Call Depth of Colors"), NUMBER, "N", 0, 100000 },
  [STRATA_SETTING_STACK_DEPTH] = { "stack-depth", N_ ("Frames Under Events"), NUMBER, "N", 0, 256 },
  [STRATA_SETTING_STACK_ALIGN] = { "stack-align", N_ ("Align Stacks At"),
                                   CHOICES ({ "leaf", N_ ("Innermost Frame") }, { "root", N_ ("Outermost Frame") }) },
  [STRATA_SETTING_MARK_PATH] = { "mark-path", N_ ("Mark the Critical Path"), SWITCH },
  [STRATA_SETTING_INVERT] = { "invert", N_ ("Invert Flame Graph"), SWITCH },
  [STRATA_SETTING_SHOW_ARGUMENTS] = { "show-arguments", N_ ("Show Program Arguments in Exports"), SWITCH,
                                      .needs_consent = TRUE },
};

gboolean
strata_setting_is_in (StrataSetting setting, const StrataSetting *list)
{
  for (; list != NULL && *list != STRATA_N_SETTINGS; list++)
    if (*list == setting)
      return TRUE;
  return FALSE;
}

StrataTerm
strata_setting_get_choice (const StrataSettingInfo *info, guint index)
{
  static const StrataTerm switch_choices[] = { { "off" }, { "on" }, { NULL } };
  const StrataTerm *choice = info->type == SWITCH ? switch_choices : info->choices;

  g_assert (choice != NULL);
  for (; choice->id != NULL && index > 0; index--)
    choice++;
  if (choice->id == NULL && info->offers_kinds && index < STRATA_N_KINDS)
    return (StrataTerm){ strata_kinds[index].id, strata_kinds[index].title };
  return *choice;
}

char *
strata_setting_join_choices (const StrataSettingInfo *info, const char *separator)
{
  GString *ids = g_string_new (NULL);

  for (guint i = 0; strata_setting_get_choice (info, i).id != NULL; i++)
    g_string_append_printf (ids, "%s%s", i > 0 ? separator : "", strata_setting_get_choice (info, i).id);
  return g_string_free (ids, FALSE);
}

/* Sets *@index to that of the choice with this id, if there is one. */
static gboolean
find_choice (const StrataSettingInfo *info, const char *id, guint *index)
{
  for (*index = 0; strata_setting_get_choice (info, *index).id != NULL; ++*index)
    if (g_str_equal (strata_setting_get_choice (info, *index).id, id))
      return TRUE;
  return FALSE;
}

struct _StrataSettings
{
  guint numbers[STRATA_N_SETTINGS];
  GStrv values[STRATA_N_SETTINGS]; /* NULL for the default */
  gboolean follows_gprofng;
};

StrataSettings *
strata_settings_new (void)
{
  StrataSettings *self = g_atomic_rc_box_new0 (StrataSettings);

  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    self->numbers[i] = strata_setting_infos[i].initial;
  return self;
}

StrataSettings *
strata_settings_ref (StrataSettings *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
settings_clear (gpointer data)
{
  StrataSettings *self = data;

  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    g_strfreev (self->values[i]);
}

void
strata_settings_unref (StrataSettings *self)
{
  g_atomic_rc_box_release_full (self, settings_clear);
}

/* Parses a number, a switch or a choice into *@number. Returns the text to store, or NULL if @text is not allowed. */
static char *
parse_value (const StrataSettingInfo *info, const char *text, guint *number, GError **error)
{
  g_autofree char *word = g_strstrip (g_ascii_strdown (text, -1));
  guint64 parsed;

  if (info->type == NUMBER)
    {
      if (g_ascii_string_to_unsigned (word, 10, 0, info->max, &parsed, NULL))
        return g_strdup_printf ("%u", *number = parsed);
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” takes a whole number from 0 to %u, not “%s”."),
                   info->id, info->max, text);
      return NULL;
    }

  if (find_choice (info, word, number))
    return g_steal_pointer (&word);

  g_autofree char *allowed = strata_setting_join_choices (info, ", ");
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” takes one of %s, not “%s”."), info->id, allowed, text);
  return NULL;
}

/* Copies all but @setting, which gets its default. */
static StrataSettings *
copy_without (const StrataSettings *self, StrataSetting setting)
{
  StrataSettings *copy = strata_settings_new ();

  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    if (i != setting)
      {
        copy->numbers[i] = self->numbers[i];
        copy->values[i] = g_strdupv (self->values[i]);
      }
  copy->follows_gprofng = self->follows_gprofng;
  return copy;
}

StrataSettings *
strata_settings_with_gprofng_rules (const StrataSettings *self)
{
  StrataSettings *changed = copy_without (self, STRATA_N_SETTINGS);

  changed->follows_gprofng = TRUE;
  return changed;
}

gboolean
strata_settings_follow_gprofng (const StrataSettings *self)
{
  return self->follows_gprofng;
}

StrataSettings *
strata_settings_with (const StrataSettings *self, StrataSetting setting, const char *const *values, GError **error)
{
  const StrataSettingInfo *info = &strata_setting_infos[setting];
  g_autoptr (StrataSettings) changed = copy_without (self, setting);
  guint n_values = values != NULL ? g_strv_length ((GStrv) values) : 0;

  g_assert (setting < STRATA_N_SETTINGS);
  if (n_values > 0 && (info->type == LIST || info->type == TEXT))
    changed->values[setting] = g_strdupv ((GStrv) values + (info->type == LIST ? 0 : n_values - 1));
  else if (n_values > 0)
    {
      g_autofree char *stored = parse_value (info, values[n_values - 1], &changed->numbers[setting], error);

      if (stored == NULL)
        return NULL;
      if (changed->numbers[setting] != info->initial)
        changed->values[setting] = g_strdupv ((char *[]){ stored, NULL });
    }
  return g_steal_pointer (&changed);
}

guint
strata_settings_get (const StrataSettings *self, StrataSetting setting)
{
  return self->numbers[setting];
}

const char *const *
strata_settings_get_values (const StrataSettings *self, StrataSetting setting)
{
  static const char *const none[] = { NULL };

  return self->values[setting] != NULL ? (const char *const *) self->values[setting] : none;
}

gboolean
strata_settings_has (const StrataSettings *self, StrataSetting setting, const char *value)
{
  const StrataSettingInfo *info = &strata_setting_infos[setting];

  guint index;

  if (info->type != CHOICE)
    return g_strv_contains (strata_settings_get_values (self, setting), value);

  gboolean is_a_choice = find_choice (info, value, &index);
  g_assert (is_a_choice);
  return self->numbers[setting] == index;
}
