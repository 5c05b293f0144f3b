#include "analysis/query/options.h"

#include "analysis/filter/filter.h"
#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *option;
  const char *property;
  const char *description;
} selectors[] = {
  { "samples", "SAMPLE_MAP", N_ ("Keep these samples, such as 1,3-5") },
  { "threads", "THRID", N_ ("Keep these threads") },
  { "cpus", "CPUID", N_ ("Keep these CPUs") },
};

struct _StrataOptions
{
  GStrv filters;
  char *from;
  char *to;
  GStrv baselines;
  gboolean archive_only;
  gboolean critical_path;
  char *lists[G_N_ELEMENTS (selectors)];
  gboolean switches[STRATA_N_SETTINGS];
  GStrv values[STRATA_N_SETTINGS];
};

/* Values are taken as file names, that is as raw bytes, so that they do not depend on the locale. */
static void
add_option (GOptionGroup *group, const char *name, GOptionArg type, gpointer target, const char *description,
            const char *placeholder)
{
  const GOptionEntry entries[] = { { name, 0, 0, type, target, description, placeholder }, G_OPTION_ENTRY_NULL };

  g_option_group_add_entries (group, entries);
}

static GOptionGroup *
describe_settings (StrataOptions *self)
{
  GOptionGroup *group = g_option_group_new ("view", _ ("View Options:"), _ ("Show the options of views"), NULL, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    {
      const StrataSettingInfo *info = &strata_setting_infos[i];
      g_autofree char *choices =
          info->type == STRATA_SETTING_TYPE_CHOICE ? strata_setting_join_choices (info, "|") : NULL;

      if (info->type == STRATA_SETTING_TYPE_SWITCH)
        add_option (group, info->id, G_OPTION_ARG_NONE, &self->switches[i], info->title, NULL);
      else
        add_option (group, info->id, G_OPTION_ARG_FILENAME_ARRAY, &self->values[i], info->title,
                    choices != NULL ? g_intern_string (choices) : info->placeholder);
    }
  return group;
}

StrataOptions *
strata_options_new (GOptionContext *context)
{
  StrataOptions *self = g_new0 (StrataOptions, 1);
  const GOptionEntry entries[] = {
    { "filter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->filters, N_ ("Keep the events that pass"), "EXPR" },
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &self->from, N_ ("Start of the time range, such as 200ms"), "TIME" },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &self->to, N_ ("End of the time range, such as 1.5s"), "TIME" },
    { "critical-path", 0, 0, G_OPTION_ARG_NONE, &self->critical_path, N_ ("Keep only the time that the run waited on"),
      NULL },
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->baselines, N_ ("Compare with this run"), "PATH" },
    { "archive-only", 0, 0, G_OPTION_ARG_NONE, &self->archive_only,
      N_ ("Take binaries and sources from the recording alone"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  for (guint i = 0; i < G_N_ELEMENTS (selectors); i++)
    add_option (g_option_context_get_main_group (context), selectors[i].option, G_OPTION_ARG_FILENAME, &self->lists[i],
                selectors[i].description, "LIST");
  g_option_context_add_group (context, describe_settings (self));
  return self;
}

void
strata_options_free (StrataOptions *self)
{
  g_strfreev (self->filters);
  g_free (self->from);
  g_free (self->to);
  g_strfreev (self->baselines);
  for (guint i = 0; i < G_N_ELEMENTS (selectors); i++)
    g_free (self->lists[i]);
  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    g_strfreev (self->values[i]);
  g_free (self);
}

static char *
join_filters (const StrataOptions *self, StrataSettings *settings, char **caution, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  if (self->critical_path)
    g_ptr_array_add (parts, g_strdup (STRATA_CRITICAL_PATH_FILTER));
  for (GStrv filter = self->filters; filter != NULL && *filter != NULL; filter++)
    {
      g_autofree char *text = strata_text_from_bytes (*filter);

      if (!strata_filter_check (text, settings, NULL, *caution == NULL ? caution : NULL, error))
        return NULL;
      if (*g_strstrip (text) != '\0')
        g_ptr_array_add (parts, g_steal_pointer (&text));
    }
  for (guint i = 0; i < G_N_ELEMENTS (selectors); i++)
    {
      if (self->lists[i] == NULL)
        continue;
      g_ptr_array_add (parts, strata_filter_from_selector (selectors[i].property, self->lists[i], error));
      if (parts->pdata[parts->len - 1] == NULL)
        return NULL;
    }
  if (parts->len <= 1)
    return g_strdup (parts->len == 1 ? parts->pdata[0] : "");

  g_autofree char *joined = g_strjoinv (") && (", (GStrv) parts->pdata);
  return g_strconcat ("(", joined, ")", NULL);
}

static gboolean
parse_range (const StrataOptions *self, StrataRange *range, GError **error)
{
  *range = STRATA_ALL_TIME;
  if ((self->from != NULL && !strata_parse_time (self->from, &range->start, error))
      || (self->to != NULL && !strata_parse_time (self->to, &range->end, error)))
    return FALSE;
  if (range->start > range->end)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("The range ends (--to %s) before it starts (--from %s)."),
                 self->to, self->from);
  return range->start <= range->end;
}

static StrataSettings *
parse_settings (const StrataOptions *self, gboolean follow_gprofng, GError **error)
{
  static const char *const on[] = { "on", NULL };
  g_autoptr (StrataSettings) defaults = strata_settings_new ();
  StrataSettings *settings =
      follow_gprofng ? strata_settings_with_gprofng_rules (defaults) : strata_settings_ref (defaults);

  for (guint i = 0; i < STRATA_N_SETTINGS && settings != NULL; i++)
    if (self->switches[i] || self->values[i] != NULL)
      {
        g_autoptr (StrataSettings) old = settings;

        settings = strata_settings_with (old, i, self->switches[i] ? on : (const char *const *) self->values[i], error);
      }
  return settings;
}

gboolean
strata_options_parse (const StrataOptions *self, gboolean follow_gprofng, StrataOptionValues *values, GError **error)
{
  static const char *const none[] = { NULL };

  values->baselines = self->baselines != NULL ? (const char *const *) self->baselines : none;
  values->archive_only = self->archive_only;
  values->settings = parse_settings (self, follow_gprofng, error);
  values->expression = values->settings != NULL ? join_filters (self, values->settings, &values->caution, error) : NULL;
  return values->expression != NULL && parse_range (self, &values->range, error);
}

void
strata_option_values_clear (StrataOptionValues *self)
{
  g_clear_pointer (&self->expression, g_free);
  g_clear_pointer (&self->caution, g_free);
  g_clear_pointer (&self->settings, strata_settings_unref);
}
