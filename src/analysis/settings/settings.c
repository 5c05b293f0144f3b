#include "analysis/settings/settings.h"

#include <glib/gi18n-lib.h>

#define SWITCH STRATA_SETTING_TYPE_SWITCH
#define CHOICE STRATA_SETTING_TYPE_CHOICE
#define NUMBER STRATA_SETTING_TYPE_NUMBER
#define TEXT STRATA_SETTING_TYPE_TEXT
#define LIST STRATA_SETTING_TYPE_LIST

const StrataSettingInfo strata_setting_infos[] = {
  [STRATA_SETTING_MODE] = { "mode", N_ ("Java Stacks"), CHOICE, .choices = { "user", "expert", "machine" },
                            .choice_titles = { N_ ("User"), N_ ("Expert"), N_ ("Machine") } },
  [STRATA_SETTING_INLINE] = { "inline", N_ ("Show Inlined Functions"), SWITCH },
  [STRATA_SETTING_NAMES] = { "names", N_ ("Function Names"), CHOICE, .choices = { "long", "short", "mangled" },
                             .choice_titles = { N_ ("Long"), N_ ("Short"), N_ ("Mangled") } },
  [STRATA_SETTING_LIBRARY_SUFFIX] = { "library-suffix", N_ ("Show Library Names"), SWITCH },
  [STRATA_SETTING_HIDE_LIBRARY] = { "hide-library", N_ ("Hidden Libraries"), LIST, "NAME" },
  [STRATA_SETTING_API_LIBRARY] = { "api-library", N_ ("API-Only Libraries"), LIST, "NAME" },
  [STRATA_SETTING_FOLD] = { "fold", N_ ("Functions Folded into Their Callers"), LIST, "PATTERN" },
  [STRATA_SETTING_HIDE_IDLE] = { "hide-idle", N_ ("Hide Idle Waiting"), SWITCH },
  [STRATA_SETTING_DEBUGINFOD] = { "debuginfod", N_ ("Download Debug Information"), SWITCH, .needs_consent = TRUE },
  [STRATA_SETTING_PATH_MAP] = { "path-map", N_ ("Path Mappings"), LIST, "OLD=NEW" },
  [STRATA_SETTING_SOURCE_DIR] = { "source-dir", N_ ("Source Folders"), LIST, "FOLDER" },
  [STRATA_SETTING_SCOPE] = { "scope", N_ ("Code Shown"), CHOICE, .choices = { "function", "file" },
                             .choice_titles = { N_ ("Function"), N_ ("File") } },
  [STRATA_SETTING_HEX] = { "hex", N_ ("Show Instruction Bytes"), SWITCH },
  [STRATA_SETTING_INTERLEAVE] = { "interleave", N_ ("Show Source Among Instructions"), SWITCH },
  [STRATA_SETTING_HOT_THRESHOLD] = { "hot-threshold", N_ ("Hot Line Threshold (%)"), NUMBER, "PERCENT", 75, 100 },
  [STRATA_SETTING_HIDE_REMARKS] = { "hide-remarks", N_ ("Compiler Remarks Left Out"), LIST, "CLASS" },
  [STRATA_SETTING_DERIVE] = { "derive", N_ ("Derived Metrics"), LIST, "NAME=FORMULA" },
  [STRATA_SETTING_INDEX] = { "index", N_ ("Group by Expression"), TEXT, "EXPR" },
  [STRATA_SETTING_EVENT_KIND] = { "event-kind", N_ ("Kind of Event"), CHOICE,
                                  .choices = { "auto", "clock", "io", "heap", "wait", "counter", "value", "trace" },
                                  .choice_titles = { N_ ("Automatic"), N_ ("Clock"), N_ ("I/O"), N_ ("Heap"),
                                                     N_ ("Lock Waits"), N_ ("Hardware Counters"), N_ ("Summed Values"),
                                                     N_ ("Trace") } },
  [STRATA_SETTING_MEMORY_UNIT] = { "memory-unit", N_ ("Group Memory by"), CHOICE,
                                   .choices = { "cache-line", "page", "mapping" },
                                   .choice_titles = { N_ ("Cache Line"), N_ ("Page"), N_ ("Mapping") } },
  [STRATA_SETTING_COMPARE] = { "compare", N_ ("Comparison Columns"), CHOICE,
                               .choices = { "all", "side", "delta", "ratio" },
                               .choice_titles = { N_ ("All"), N_ ("Side by Side"), N_ ("Difference"), N_ ("Ratio") } },
  [STRATA_SETTING_LANES] = { "lanes", N_ ("A Lane for Each"), CHOICE, .choices = { "thread", "cpu", "process" },
                             .choice_titles = { N_ ("Thread"), N_ ("CPU"), N_ ("Process") } },
  [STRATA_SETTING_HIDE_DATA] = { "hide-data", N_ ("Data Left Out of Lanes"), LIST, "KIND" },
  [STRATA_SETTING_LANE_COLOR] = { "lane-color", N_ ("Color Lanes By"), CHOICE,
                                  .choices = { "auto", "state", "function" },
                                  .choice_titles = { N_ ("Automatic"), N_ ("State"), N_ ("Function") } },
  [STRATA_SETTING_CALL_DEPTH] = { "call-depth", N_ ("Call Depth of Colors"), NUMBER, "N", 0, 100000 },
  [STRATA_SETTING_STACK_DEPTH] = { "stack-depth", N_ ("Frames Under Events"), NUMBER, "N", 0, 256 },
  [STRATA_SETTING_STACK_ALIGN] = { "stack-align", N_ ("Align Stacks At"), CHOICE, .choices = { "leaf", "root" },
                                   .choice_titles = { N_ ("Innermost Frame"), N_ ("Outermost Frame") } },
  [STRATA_SETTING_INVERT] = { "invert", N_ ("Invert Flame Graph"), SWITCH },
  [STRATA_SETTING_SHOW_ARGUMENTS] = { "show-arguments", N_ ("Show Program Arguments in Exports"), SWITCH,
                                      .needs_consent = TRUE },
};

G_STATIC_ASSERT (STRATA_N_SETTINGS <= 32);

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

/* Returns the value as it is stored, or NULL if it is not allowed. */
static char *
parse_number (const StrataSettingInfo *info, const char *text, guint *number, GError **error)
{
  static const char *const switch_choices[] = { "off", "on", NULL };
  const char *const *choices = info->type == SWITCH ? switch_choices : info->choices;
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

  for (*number = 0; choices[*number] != NULL; ++*number)
    if (g_str_equal (choices[*number], word))
      return g_steal_pointer (&word);

  g_autofree char *allowed = g_strjoinv (", ", (GStrv) choices);
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” takes one of %s, not “%s”."), info->id, allowed, text);
  return NULL;
}

/* @setting gets its default. */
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

  if (n_values > 0 && (info->type == LIST || info->type == TEXT))
    changed->values[setting] = g_strdupv ((GStrv) values + (info->type == LIST ? 0 : n_values - 1));
  else if (n_values > 0)
    {
      g_autofree char *stored = parse_number (info, values[n_values - 1], &changed->numbers[setting], error);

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

  if (info->type == CHOICE)
    return g_str_equal (info->choices[self->numbers[setting]], value);
  return g_strv_contains (strata_settings_get_values (self, setting), value);
}
