/* `strata record` parses its options and runs the recorder. */
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/common/input.h"
#include "record/recorder.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* These exit statuses are the same as in a shell. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

static gboolean is_quiet;
static int path_fd = -1;

static void
print_message (const char *message)
{
  g_autofree char *line = strata_text_one_line (message);

  if (!is_quiet)
    fprintf (stderr, "strata: %s\n", line);
}

static void
write_path_to_fd (const char *path)
{
  if (path_fd < 0)
    return;
  dprintf (path_fd, "%s", path);
  close (path_fd);
}

static gboolean
set_usage_error (GError **error, const char *message)
{
  g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
parse_archiving (const char *text, StrataArchiving *archiving, GError **error)
{
  static const char *const names[] = { "none", "binaries", "sources" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_ascii_strcasecmp (text, names[i]) == 0)
      {
        *archiving = i;
        return TRUE;
      }
  return set_usage_error (error, _ ("--archive takes none, binaries or sources."));
}

static gboolean
check_options (const StrataRecordOptions *options, GError **error)
{
  if (options->command == NULL && options->pid <= 0)
    return set_usage_error (error, _ ("Name a command to record, as in “strata record -- make -j”, or give --pid."));
  if (options->command != NULL && options->pid != 0)
    return set_usage_error (error, _ ("Give either a command or --pid, not both."));
  if (options->command == NULL && (options->heap || options->faults))
    return set_usage_error (
        error, _ ("--pid records thread states and stacks alone. Let Strata start the program to record more."));
  if (options->heap && !options->preload)
    return set_usage_error (error, _ ("--heap needs Strata's library, so it cannot go with --no-preload."));
  if (options->faults && !options->perf_events)
    return set_usage_error (error, _ ("--page-faults needs perf events, so it cannot go with --no-perf-events."));
  if (options->output != NULL && *options->output == '\0')
    return set_usage_error (error, _ ("--output needs a name."));
  for (guint i = 0; options->variables != NULL && options->variables[i] != NULL; i++)
    if (*options->variables[i] == '=' || strchr (options->variables[i], '=') == NULL)
      return set_usage_error (error, _ ("Write each environment variable as NAME=VALUE."));
  if (path_fd >= 0 && (path_fd <= STDERR_FILENO || fcntl (path_fd, F_SETFD, FD_CLOEXEC) != 0))
    return set_usage_error (error, _ ("--path-fd needs an open descriptor above 2."));
  return TRUE;
}

static gboolean
parse_options (int argc, char **argv, StrataRecordOptions *options, char **output, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("[--] COMMAND [ARGUMENT...]"));
  g_autofree char *archiving = NULL;
  g_autofree char *duration = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, output, N_ ("Name the recording; a name that is taken gets a number"),
      N_ ("RUN.er") },
    { "heap", 0, 0, G_OPTION_ARG_NONE, &options->heap, N_ ("Record every allocation") },
    { "page-faults", 0, 0, G_OPTION_ARG_NONE, &options->faults, N_ ("Sample page faults with their addresses") },
    { "no-io", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &options->io, N_ ("Do not record I/O calls") },
    { "no-preload", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &options->preload,
      N_ ("Put no library into the command: record states and stacks alone") },
    { "no-perf-events", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &options->perf_events,
      N_ ("Do not use perf events, even where they are allowed") },
    { "follow", 0, 0, G_OPTION_ARG_NONE, &options->follow, N_ ("Wait for descendants that outlive the command") },
    { "env", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->variables, N_ ("Set a variable for the command"),
      N_ ("NAME=VALUE") },
    { "pid", 'p', 0, G_OPTION_ARG_INT, &options->pid, N_ ("Record the states and stacks of a running process"), "PID" },
    { "duration", 'd', 0, G_OPTION_ARG_STRING, &duration, N_ ("Stop recording after this long"), N_ ("TIME") },
    { "archive", 0, 0, G_OPTION_ARG_STRING, &archiving, N_ ("What to copy into the recording (default: binaries)"),
      "none|binaries|sources" },
    { "quiet", 'q', 0, G_OPTION_ARG_NONE, &is_quiet, N_ ("Print nothing but errors") },
    { "path-fd", 0, 0, G_OPTION_ARG_INT, &path_fd, N_ ("Write the recording's path to this descriptor"), "FD" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GError) parse_error = NULL;

  g_option_context_set_summary (context, _ ("Runs a command and records where each of its threads' time goes."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_option_context_set_strict_posix (context, TRUE);
  if (!g_option_context_parse (context, &argc, &argv, &parse_error))
    return set_usage_error (error, parse_error->message);
  if (argc > 1 && g_str_equal (argv[1], "--"))
    argc--, argv++;
  options->command = argc > 1 ? argv + 1 : NULL;
  options->output = *output;
  options->started_fd = path_fd;
  return (archiving == NULL || parse_archiving (archiving, &options->archiving, error))
         && (duration == NULL || strata_parse_time (duration, &options->duration, error))
         && check_options (options, error);
}

/* Ends as the command did, so that a shell or a script cannot tell the difference. */
static int
pass_on_status (int wait_status)
{
  sigset_t one;

  if (!WIFSIGNALED (wait_status))
    return WEXITSTATUS (wait_status);
  prctl (PR_SET_DUMPABLE, 0);
  signal (WTERMSIG (wait_status), SIG_DFL);
  sigemptyset (&one);
  sigaddset (&one, WTERMSIG (wait_status));
  sigprocmask (SIG_UNBLOCK, &one, NULL);
  raise (WTERMSIG (wait_status));
  return EXIT_SIGNALLED + WTERMSIG (wait_status);
}

int
strata_command_record (int argc, char **argv)
{
  StrataRecordOptions options = { .preload = TRUE,
                                  .perf_events = TRUE,
                                  .io = TRUE,
                                  .archiving = STRATA_ARCHIVE_BINARIES,
                                  .show_message = print_message,
                                  .started = write_path_to_fd };
  g_autoptr (GError) error = NULL;
  g_autofree char *output = NULL;
  StrataRecordResult result;
  int status = STRATA_EXIT_DONE;
  gboolean is_parsed = parse_options (argc, argv, &options, &output, &error);
  G_GNUC_UNUSED g_auto (GStrv) variables = options.variables;

  if (!is_parsed)
    return strata_exit_with_error (error);
  if (!strata_record (&options, &result, &error))
    status = strata_exit_with_error (error);
  if (error != NULL && error->domain == G_SPAWN_ERROR)
    return error->code == G_SPAWN_ERROR_NOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
  if (result.path != NULL)
    {
      g_autofree char *path = result.path;
      g_autofree char *shown = g_filename_display_name (path);
      g_autofree char *message = g_strdup_printf (
          error == NULL ? _ ("Recorded “%s”.") : _ ("“%s” holds what was recorded until then."), shown);

      print_message (message);
    }
  return result.wait_status != 0 ? pass_on_status (result.wait_status) : status;
}
