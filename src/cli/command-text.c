/* `strata text` runs gprofng's commands from its arguments, or else from standard input. */
#include "cli/commands.h"
#include "cli/common/input.h"
#include "cli/gprofng-text/interpreter.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#define DEFAULTS_FILE ".gprofng.rc"

typedef struct
{
  const TextCommand *command;
  const char *arguments[TEXT_MAX_ARGUMENTS + 1];
} Step;

/* Puts the words with one dash, and their arguments, in @steps. @others gets Strata's own options and the paths. */
static gboolean
split_arguments (const char *const *words, GArray *steps, GPtrArray *others, GError **error)
{
  for (const char *const *word = words; *word != NULL; word++)
    {
      if ((*word)[0] != '-' || (*word)[1] == '-' || g_str_equal (*word, "-h"))
        {
          g_ptr_array_add (others, g_strdup (*word));
          continue;
        }
      if (g_str_equal (*word, "-"))
        {
          g_array_append_vals (steps, &(Step){ text_command_find ("script", NULL), { "-" } }, 1);
          continue;
        }

      Step step = { text_command_find (*word + 1, error) };
      int n_arguments = step.command != NULL ? text_command_count_arguments (step.command, word + 1, error) : -1;
      if (n_arguments < 0)
        return FALSE;
      for (int i = 0; i < n_arguments; i++)
        step.arguments[i] = *++word;
      g_array_append_val (steps, step);
    }
  return TRUE;
}

static void
read_defaults (TextSession *session)
{
  g_autofree char *in_home = g_build_filename (g_get_home_dir (), DEFAULTS_FILE, NULL);
  g_autofree char *here = g_canonicalize_filename (DEFAULTS_FILE, NULL);
  const char *const paths[] = { in_home, g_str_equal (here, in_home) ? NULL : here, NULL };

  for (const char *const *path = paths; *path != NULL; path++)
    {
      FILE *stream = g_file_test (*path, G_FILE_TEST_IS_REGULAR) ? fopen (*path, "re") : NULL;

      if (stream == NULL)
        continue;
      text_session_protect_script (session, *path);
      /* A stream without functions drops what the settings print. */
      session->output.stream = fopencookie (NULL, "w", (cookie_io_functions_t){ NULL });
      text_run_stream (session, stream, *path, TRUE);
      fclose (session->output.stream);
      session->output.stream = stdout;
      fclose (stream);
    }
}

static StrataExit
finish (TextSession *session)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new ();
  g_autoptr (GPtrArray) none = g_ptr_array_new ();

  text_output_close (&session->output, &session->error);
  text_session_report_failure (session, TRUE);
  for (guint i = 0; i < strata_warnings_get_length (session->warnings); i++)
    g_ptr_array_add (warnings, (gpointer) strata_warnings_get (session->warnings, i));

  StrataExit status = strata_exit_with_warnings (warnings, session->loaded != NULL ? session->loaded : none);
  return session->status != STRATA_EXIT_DONE && !session->is_interactive ? session->status : status;
}

static gboolean
needs_recording (const GArray *steps)
{
  for (guint i = 0; i < steps->len; i++)
    if (!g_strv_contains ((const char *const[]){ "help", "version", NULL },
                          g_array_index (steps, Step, i).command->name))
      return TRUE;
  return steps->len == 0;
}

int
strata_command_text (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("-COMMAND… PATH…"));
  g_autoptr (StrataInput) input = strata_input_new (context);
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  g_autoptr (GPtrArray) others = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (context, _ ("Runs the commands of “gprofng display text”, and prints in its layout.\n"
                                            "Without commands, reads them from standard input. “-help” lists them."));
  if (!split_arguments ((const char *const *) argv, steps, others, &error))
    return strata_exit_with_error (error);

  g_auto (GStrv) rest = (GStrv) g_ptr_array_steal (others, NULL);
  if (!g_option_context_parse_strv (context, &rest, &error))
    return strata_exit_with_error (error);

  g_autoptr (TextSession) session = text_session_new (g_steal_pointer (&input), (const char *const *) rest + 1);
  if (needs_recording (steps) && !text_session_load (session))
    return strata_exit_with_error (session->error);
  if (session->loaded != NULL)
    read_defaults (session);

  /* An earlier step must not write over a script that is still to be read. */
  for (guint i = 0; i < steps->len; i++)
    if (g_array_index (steps, Step, i).command->run == text_run_script)
      text_session_protect_script (session, g_array_index (steps, Step, i).arguments[0]);
  for (guint i = 0; i < steps->len && !session->has_ended; i++)
    text_command_run (g_array_index (steps, Step, i).command, session, g_array_index (steps, Step, i).arguments);
  if (steps->len == 0)
    {
      text_session_protect_script (session, "-");
      session->is_interactive = isatty (STDIN_FILENO);
      text_run_stream (session, stdin, _ ("standard input"), FALSE);
    }
  return finish (session);
}
