#include "cli/input.h"

#include "analysis/filter/filter.h"
#include "profile/text.h"
#include "readers/load.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>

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

struct _StrataInput
{
  GStrv filters;
  char *from;
  char *to;
  GStrv baselines;
  gboolean archive_only;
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
describe_settings (StrataInput *self)
{
  GOptionGroup *group = g_option_group_new ("view", _ ("View Options:"), _ ("Show the options of views"), NULL, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    {
      const StrataSettingInfo *info = &strata_setting_infos[i];
      g_autofree char *choices = g_strjoinv ("|", (GStrv) info->choices);

      if (info->type == STRATA_SETTING_TYPE_SWITCH)
        add_option (group, info->id, G_OPTION_ARG_NONE, &self->switches[i], info->title, NULL);
      else
        add_option (group, info->id, G_OPTION_ARG_FILENAME_ARRAY, &self->values[i], info->title,
                    *choices != '\0' ? g_intern_string (choices) : info->placeholder);
    }
  return group;
}

StrataInput *
strata_input_new (GOptionContext *context)
{
  StrataInput *self = g_new0 (StrataInput, 1);
  const GOptionEntry entries[] = {
    { "filter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->filters, N_ ("Keep the events that pass"), "EXPR" },
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &self->from, N_ ("Start of the time range, such as 200ms"), "TIME" },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &self->to, N_ ("End of the time range, such as 1.5s"), "TIME" },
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
  /* A reader that stops early, such as head, must not keep an unpacked archive from being removed. */
  signal (SIGPIPE, SIG_IGN);
  return self;
}

void
strata_input_free (StrataInput *self)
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

static void
print_message (const char *label, const char *message)
{
  g_autofree char *valid = strata_text_from_bytes (message);
  g_autofree char *line = strata_text_one_line (valid);

  fprintf (stderr, "strata: %s%s\n", label, line);
}

static gboolean
check_filter (const char *expression, GError **error)
{
  g_autofree char *caution = NULL;

  if (!strata_filter_check (expression, NULL, &caution, error))
    return FALSE;
  if (caution != NULL)
    print_message (_ ("warning: "), caution);
  return TRUE;
}

static char *
join_filters (const StrataInput *self, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (GStrv filter = self->filters; filter != NULL && *filter != NULL; filter++)
    {
      g_autofree char *text = strata_text_from_bytes (*filter);

      if (!check_filter (text, error))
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
parse_range (const StrataInput *self, StrataRange *range, GError **error)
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
parse_settings (const StrataInput *self, GError **error)
{
  static const char *const on[] = { "on", NULL };
  StrataSettings *settings = strata_settings_new ();

  for (guint i = 0; i < STRATA_N_SETTINGS && settings != NULL; i++)
    if (self->switches[i] || self->values[i] != NULL)
      {
        g_autoptr (StrataSettings) old = settings;

        settings = strata_settings_with (old, i, self->switches[i] ? on : (const char *const *) self->values[i], error);
      }
  return settings;
}

GPtrArray *
strata_input_load_queries (StrataInput *self, const char *const *paths, GError **error)
{
  g_autoptr (GPtrArray) queries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);
  g_autoptr (StrataSettings) settings = parse_settings (self, error);
  g_autofree char *expression = settings != NULL ? join_filters (self, error) : NULL;
  guint n_baselines = self->baselines != NULL ? g_strv_length (self->baselines) : 0;
  StrataRange range;

  if (expression == NULL || !parse_range (self, &range, error))
    return NULL;
  if (paths == NULL || paths[0] == NULL)
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("Name an experiment or a database to read."));
      return NULL;
    }
  for (guint i = 0; i <= n_baselines; i++)
    {
      const char *const baseline[] = { i < n_baselines ? self->baselines[i] : NULL, NULL };
      StrataLoadOptions options = { .archive_only = self->archive_only };
      g_autoptr (StrataProfile) profile =
          strata_profile_load (i < n_baselines ? baseline : paths, &options, NULL, error);
      StrataQuery *query = profile != NULL ? strata_query_new (profile, expression, range, settings, error) : NULL;

      if (query == NULL)
        return NULL;
      g_ptr_array_add (queries, query);
    }
  return g_steal_pointer (&queries);
}

StrataExit
strata_exit_with_error (const GError *error)
{
  print_message ("", error->message);
  return error->domain == G_OPTION_ERROR || g_error_matches (error, STRATA_ERROR, STRATA_ERROR_USAGE)
             ? STRATA_EXIT_USAGE
             : STRATA_EXIT_FAILED;
}

StrataExit
strata_exit_with_warnings (GPtrArray *warnings, GPtrArray *queries)
{
  gboolean written = (fflush (stdout) == 0 && !ferror (stdout)) || errno == EPIPE;
  g_autofree char *failure = written ? NULL : g_strdup_printf (_ ("Cannot write the output: %s."), g_strerror (errno));
  StrataExit status = STRATA_EXIT_DONE;

  for (guint i = 0; warnings != NULL && i < warnings->len; i++)
    {
      const StrataWarning *warning = warnings->pdata[i];

      if (warning->severity != STRATA_SEVERITY_NOTE)
        print_message (_ ("warning: "), warning->message);
    }
  for (guint i = 0; i < queries->len; i++)
    {
      StrataWarnings *all = strata_query_get_profile (queries->pdata[i])->warnings;

      for (guint j = 0; j < strata_warnings_get_length (all); j++)
        if (strata_warnings_get (all, j)->severity == STRATA_SEVERITY_DAMAGE)
          status = STRATA_EXIT_DAMAGED;
    }
  if (failure != NULL)
    print_message ("", failure);
  return written ? status : STRATA_EXIT_FAILED;
}
