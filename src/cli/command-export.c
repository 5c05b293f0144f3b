/* `strata export` and `strata html` write a recording in another format. */
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common/input.h"
#include "output/profile-export-formats.h"
#include "output/profile-export.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>

typedef struct
{
  char *output;
  char *metric;
  GStrv arguments;
} Options;

static void
options_clear (Options *self)
{
  g_free (self->output);
  g_free (self->metric);
  g_strfreev (self->arguments);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static GOptionContext *
describe_options (Options *options, const StrataExportFormat *fixed_format)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, N_ ("The file or new folder to write"), "FILE" },
    { "metric", 0, 0, G_OPTION_ARG_FILENAME, &options->metric, N_ ("The metric of the stacks"), "METRIC" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->arguments, NULL,
      fixed_format != NULL ? "PATH..." : "FORMAT PATH..." },
    G_OPTION_ENTRY_NULL,
  };
  GOptionContext *context = g_option_context_new (NULL);
  g_autoptr (GString) formats = g_string_new (_ ("Formats:"));

  for (const StrataExportFormat *const *format = strata_export_formats; *format != NULL; format++)
    g_string_append_printf (formats, "\n  %-8s %s", (*format)->id, _ ((*format)->title));
  g_option_context_set_summary (
      context, fixed_format != NULL ? _ ("Writes the summary, the charts and the main tables as one HTML file.")
                                    : _ ("Writes a recording for another tool, to a file or to standard output."));
  g_option_context_set_description (context, fixed_format == NULL ? formats->str : NULL);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  return context;
}

static const StrataExportFormat *
choose_format (const Options *options, const StrataExportFormat *fixed_format, GError **error)
{
  if (fixed_format != NULL && options->output == NULL)
    g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                         _ ("Name a recording and a file, as in “strata html run.er -o run.html”."));
  else if (fixed_format == NULL && options->arguments == NULL)
    g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                         _ ("Name a format and a recording, as in “strata export folded run.er”."));
  else
    return fixed_format != NULL ? fixed_format : strata_export_format_find (options->arguments[0], error);
  return NULL;
}

typedef struct
{
  const StrataProfileExport *request;
  const StrataExportFormat *format;
  const char *path;
  GError **error;
  gboolean is_saved;
  GMainLoop *loop;
} Saving;

static gboolean
quit_loop (gpointer loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_REMOVE;
}

static gpointer
save_in_thread (gpointer data)
{
  Saving *saving = data;

  saving->is_saved = strata_profile_export_save (saving->request, saving->format, saving->path, saving->error);
  g_idle_add (quit_loop, saving->loop);
  return NULL;
}

static gboolean
cancel (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_CONTINUE;
}

/* An unfinished folder has to be removed, so a signal cancels the export rather than killing it. */
static gboolean
save_folder (StrataProfileExport request, const StrataExportFormat *format, const char *path, GError **error)
{
  g_autoptr (GCancellable) cancellable = request.cancellable = g_cancellable_new ();
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  Saving saving = { &request, format, path, error, .loop = loop };
  guint interrupt = g_unix_signal_add (SIGINT, cancel, cancellable);
  guint terminate = g_unix_signal_add (SIGTERM, cancel, cancellable);
  GThread *thread = g_thread_new ("export", save_in_thread, &saving);

  g_main_loop_run (loop);
  g_thread_join (thread);
  g_source_remove (interrupt);
  g_source_remove (terminate);
  return saving.is_saved;
}

static gboolean
write_output (const StrataProfileExport *request, const StrataExportFormat *format, const char *path, GError **error)
{
  gboolean has_path = path != NULL && !g_str_equal (path, "-");

  if (format->write_folder == NULL)
    return has_path ? strata_profile_export_save (request, format, path, error)
                    : format->write (request, stdout, error);
  if (has_path)
    return save_folder (*request, format, path, error);
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("This export is a folder. Name a new one, as in “-o exported.%s”."), format->extension);
  return FALSE;
}

/* @fixed_format is NULL if the first argument names the format. */
static int
run_export (int argc, char **argv, const StrataExportFormat *fixed_format)
{
  g_auto (Options) options = { 0 };
  g_autoptr (GOptionContext) context = describe_options (&options, fixed_format);
  g_autoptr (StrataInput) input = strata_input_new (context);
  g_autoptr (GError) error = NULL;

  if (!g_option_context_parse (context, &argc, &argv, &error))
    return strata_exit_with_error (error);

  const StrataExportFormat *format = choose_format (&options, fixed_format, &error);
  if (format == NULL)
    return strata_exit_with_error (error);

  GStrv paths = fixed_format != NULL ? options.arguments : options.arguments + 1;
  g_autoptr (GPtrArray) queries = strata_input_load_queries (
      input, (const char *const *) paths, format->compares ? STRATA_INPUT_COMPARES : STRATA_INPUT_SUMS, &error);
  if (queries == NULL)
    return strata_exit_with_error (error);

  g_autofree char *metric = options.metric != NULL ? g_strstrip (strata_text_from_bytes (options.metric)) : NULL;
  g_autofree char *remark = NULL;
  StrataProfileExport request = { (StrataQuery **) queries->pdata, queries->len, metric, .remark = &remark };
  if (!write_output (&request, format, options.output, &error))
    return strata_exit_with_error (error);

  g_autoptr (GPtrArray) warnings = strata_profile_export_list_warnings (&request);
  StrataWarning no_times = { STRATA_SEVERITY_WARNING, 0, "not-recorded",
                             _ ("This recording has no events with a time, so there are none to write.") };
  StrataWarning not_compared = { STRATA_SEVERITY_WARNING, 0, "export-not-compared",
                                 _ ("This format holds one run, so the baseline is left out.") };
  if (!strata_export_format_has_data (format, strata_query_get_profile (strata_profile_export_get_query (&request))))
    g_ptr_array_add (warnings, &no_times);
  if (queries->len > 1 && !format->compares)
    g_ptr_array_add (warnings, &not_compared);

  StrataExit status = strata_exit_with_warnings (warnings, queries);
  if (remark != NULL && status != STRATA_EXIT_FAILED)
    strata_print_remark (remark);
  return status;
}

int
strata_command_export (int argc, char **argv)
{
  return run_export (argc, argv, NULL);
}

int
strata_command_html (int argc, char **argv)
{
  return run_export (argc, argv, &strata_html_format);
}
