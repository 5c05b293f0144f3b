#include "cli/common/input.h"

#include "analysis/query/options.h"
#include "base/text.h"
#include "output/stream.h"
#include "readers/load.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>

struct _StrataInput
{
  StrataOptions *options;
};

StrataInput *
strata_input_new (GOptionContext *context)
{
  StrataInput *self = g_new (StrataInput, 1);

  self->options = strata_options_new (context);
  /* Writers stop by themselves when a write fails. Dying of these signals would leave an unpacked archive behind. */
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);
  return self;
}

void
strata_input_free (StrataInput *self)
{
  strata_options_free (self->options);
  g_free (self);
}

static void
print_message (const char *label, const char *message)
{
  g_autofree char *valid = strata_text_from_bytes (message);
  g_autofree char *line = strata_text_one_line (valid);

  fprintf (stderr, "strata: %s%s\n", label, line);
}

void
strata_print_remark (const char *message)
{
  print_message ("", message);
}

static gboolean
add_query (GPtrArray *queries, const char *const *paths, StrataInputUse use, const StrataOptionValues *values,
           GError **error)
{
  StrataLoadOptions options = { .archive_only = values->archive_only,
                                .as_written = use == STRATA_INPUT_GPROFNG,
                                .splits_repeats = use == STRATA_INPUT_COMPARES && values->baselines[0] != NULL };
  g_autoptr (StrataProfile) profile = strata_profile_load (paths, &options, NULL, error);
  StrataQuery *query =
      profile != NULL ? strata_query_new (profile, values->expression, values->range, values->settings, NULL, error)
                      : NULL;

  if (query != NULL)
    g_ptr_array_add (queries, query);
  return query != NULL;
}

GPtrArray *
strata_input_load_queries (StrataInput *self, const char *const *paths, StrataInputUse use, GError **error)
{
  g_autoptr (GPtrArray) queries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);
  g_auto (StrataOptionValues) values = { 0 };

  if (!strata_options_parse (self->options, use == STRATA_INPUT_GPROFNG, &values, error))
    return NULL;
  if (paths == NULL || paths[0] == NULL)
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("Name an experiment or a database to read."));
      return NULL;
    }
  if (values.caution != NULL)
    print_message (_ ("warning: "), values.caution);
  for (const char *const *baseline = values.baselines; *baseline != NULL; baseline++)
    if (!add_query (queries, (const char *const[]){ *baseline, NULL }, use, &values, error))
      return NULL;
  return add_query (queries, paths, use, &values, error) ? g_steal_pointer (&queries) : NULL;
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
  int code = strata_stream_flush (stdout);
  g_autofree char *failure = code != 0 ? g_strdup_printf (_ ("Cannot write the output: %s."), g_strerror (code)) : NULL;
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
  return failure == NULL ? status : STRATA_EXIT_FAILED;
}
