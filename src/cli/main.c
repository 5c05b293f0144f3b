/* The program `strata`: runs the command that its first argument names, or else starts the window. */
#include "base/translations.h"
#include "cli/commands.h"
#include "cli/common/input.h"
#include "config.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <unistd.h>

static const struct
{
  const char *name;
  int (*run) (int argc, char **argv);
  const char *arguments;
  const char *summary;
} commands[] = {
  { "report", strata_command_report, "VIEW PATH...", N_ ("Print a table as text, CSV or JSON") },
  { "text", strata_command_text, "-COMMAND... PATH...", N_ ("Run the commands of “gprofng display text”") },
  { "chart", strata_command_chart, "KIND PATH... -o FILE", N_ ("Draw a chart as PNG, SVG or PDF") },
  { "html", strata_command_html, "PATH... -o FILE.html", N_ ("Write a report that opens in any browser") },
  { "export", strata_command_export, "FORMAT PATH... [-o FILE]",
    N_ ("Write stacks, a trace or events for other tools") },
  { "check", strata_command_check, "PATH --baseline PATH --max ...", N_ ("Fail if a metric grew past its budget") },
  { "record", strata_command_record, "[-o RUN.er] -- COMMAND...", N_ ("Run a command and record it") },
};

static void
print_usage_line (const char *name, const char *arguments, const char *summary)
{
  g_autofree char *usage = g_strconcat (name, *name != '\0' ? " " : "", arguments, NULL);

  printf ("  strata %-36s %s\n", usage, summary);
}

static int
print_help (void)
{
  puts (_ ("Strata shows where every thread's wall time went.\n\nUsage:"));
  print_usage_line ("", "[PATH...] [--view VIEW]", _ ("Open the window"));
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    print_usage_line (commands[i].name, commands[i].arguments, _ (commands[i].summary));
  puts (_ (
      "\nA PATH is a recording by Strata or perf, a gprofng experiment or group, an HPCToolkit database or a list of\n"
      "folded stacks; or a file inside one, or a tar or zip of one. Each command lists its options with --help."));
  return STRATA_EXIT_DONE;
}

/* The window is a program of its own, so that this one needs no GTK. It is installed in the same folder,
 * and has its own folder in the build tree. */
static int
start_window (char **argv)
{
  static const char *const locations[] = { "strata-gui", "../app/strata-gui" };
  g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (self != NULL ? self : argv[0]);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (locations); i++)
    {
      g_autofree char *program = g_canonicalize_filename (locations[i], folder);

      argv[0] = program;
      execv (program, argv);
    }
  g_set_error (&error, G_FILE_ERROR, g_file_error_from_errno (errno),
               _ ("Cannot start the window (strata-gui): %s. “strata report” and “strata chart” work without it."),
               g_strerror (errno));
  return strata_exit_with_error (error);
}

static gboolean
is_mistyped_command (const char *word)
{
  return *word != '-' && strpbrk (word, "/.") == NULL && !g_file_test (word, G_FILE_TEST_EXISTS);
}

/* GLib would turn what the locale cannot show into question marks. */
static void
print_unchanged (const char *text)
{
  fputs (text, stdout);
}

int
main (int argc, char **argv)
{
  const char *first = argc > 1 ? argv[1] : "-";

  strata_translations_init ();
  g_set_print_handler (print_unchanged);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_ascii_strcasecmp (first, commands[i].name) == 0)
      {
        g_autofree char *name = g_strconcat ("strata ", commands[i].name, NULL);

        g_set_prgname (name);
        return commands[i].run (argc - 1, argv + 1);
      }
  if (g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, first))
    return print_help ();
  if (g_str_equal (first, "--version"))
    return puts ("Strata " STRATA_VERSION) < 0 ? STRATA_EXIT_FAILED : STRATA_EXIT_DONE;
  if (is_mistyped_command (first))
    {
      g_autoptr (GError) error = g_error_new (STRATA_ERROR, STRATA_ERROR_USAGE,
                                              _ ("“%s” is neither a command nor a file. See “strata --help”."), first);

      return strata_exit_with_error (error);
    }
  return start_window (argv);
}
