#include "cli/gprofng-text/interpreter.h"

#include "cli/gprofng-text/script-syntax.h"
#include "config.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

#define MAX_SCRIPT_DEPTH 16

static TextCommandFunc print_help;

static void
warn_no_effect (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  text_warn (session, _ ("“%s” has no effect in Strata. %s"), command->name, _ (command->text));
}

static void
print_version (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  text_print (session, "strata %s\n", STRATA_VERSION);
}

static void
quit (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  session->has_ended = TRUE;
}

#define NO_DATA N_ ("No recording on Linux has that data.")
#define INTERNAL N_ ("It shows gprofng’s own internals.")

static const TextCommand commands[] = {
  { "functions", "", TEXT_REPORT, text_print_code_list, "Functions", .view = &strata_functions_view },
  { "lines", "", TEXT_REPORT, text_print_code_list, "Lines", .view = &strata_lines_view },
  { "pcs", "", TEXT_REPORT, text_print_code_list, "PCs", .view = &strata_pcs_view },
  { "fsummary", "", TEXT_REPORT, text_print_summaries, "Functions", .view = &strata_functions_view },
  { "fsingle", "FUNCTION [N]", TEXT_REPORT, text_print_summaries, "Functions", .view = &strata_functions_view },
  { "lsummary", "", TEXT_REPORT, text_print_summaries, "Objects", .view = &strata_lines_view },
  { "psummary", "", TEXT_REPORT, text_print_summaries, "Objects", .view = &strata_pcs_view },
  { "metrics", "SPEC", TEXT_SETTING, text_set_metrics },
  { "sort", "SPEC", TEXT_SETTING, text_set_sort },
  { "dmetrics", "SPEC", TEXT_DEFAULT, text_set_metrics },
  { "dsort", "SPEC", TEXT_DEFAULT, text_set_sort },

  { "callers-callees", "", TEXT_REPORT, text_print_callers, .alias = "gprof" },
  { "csingle", "FUNCTION [N]", TEXT_REPORT, text_edit_fragment, .variant = TEXT_FRAGMENT_SINGLE },
  { "cprepend", "FUNCTION [N]", TEXT_REPORT, text_edit_fragment, .variant = TEXT_FRAGMENT_PREPEND },
  { "cappend", "FUNCTION [N]", TEXT_REPORT, text_edit_fragment, .variant = TEXT_FRAGMENT_APPEND },
  { "crmfirst", "", TEXT_REPORT, text_edit_fragment, .variant = TEXT_FRAGMENT_DROP_FIRST },
  { "crmlast", "", TEXT_REPORT, text_edit_fragment, .variant = TEXT_FRAGMENT_DROP_LAST },
  { "calltree", "", TEXT_REPORT, text_print_tree, "Functions Call Tree", .alias = "ctree",
    .view = &strata_calltree_view },
  { "ifreq", "", TEXT_REPORT, text_print_tree, "Instruction Frequency", .view = &strata_opcodes_view },

  { "source", "FUNCTION [N]", TEXT_REPORT, text_print_listing, .alias = "src", .view = &strata_source_view },
  { "disasm", "FUNCTION [N]", TEXT_REPORT, text_print_listing, .view = &strata_disassembly_view },
  { "sthresh", "PERCENT", TEXT_DEFAULT, text_set_number, .variant = TEXT_NUMBER_LINE_THRESHOLD },
  { "dthresh", "PERCENT", TEXT_DEFAULT, text_set_number, .variant = TEXT_NUMBER_INSTRUCTION_THRESHOLD },
  { "scc", "CLASSES", TEXT_DEFAULT, text_set_remarks },
  { "dcc", "CLASSES", TEXT_DEFAULT, text_set_remarks },
  { "cc", "CLASSES", TEXT_DEFAULT, text_set_remarks },
  { "setpath", "FOLDERS", TEXT_DEFAULT, text_set_search_path },
  { "addpath", "FOLDERS", TEXT_DEFAULT, text_set_search_path, .variant = TRUE },
  { "pathmap", "OLD NEW", TEXT_DEFAULT, text_set_path_map },

  { "heap", "", TEXT_REPORT, text_print_stacks, .variant = STRATA_KIND_HEAP, .view = &strata_heap_view },
  { "heapstat", "", TEXT_REPORT, text_print_heap_statistics },
  { "leaks", "", TEXT_REPORT, text_print_blocks, .view = &strata_leaks_view },
  { "allocs", "", TEXT_REPORT, text_print_blocks, .view = &strata_heap_view },
  { "ioactivity", "", TEXT_REPORT, text_print_io_list, .view = &strata_files_view },
  { "iodetail", "", TEXT_REPORT, text_print_io_list, .view = &strata_descriptors_view },
  { "iocallstack", "", TEXT_REPORT, text_print_stacks, .variant = STRATA_KIND_IO, .view = &strata_io_stacks_view },
  { "iostat", "", TEXT_REPORT, text_print_io_statistics },

  { "threads", "", TEXT_REPORT, text_print_index },
  { "cpus", "", TEXT_REPORT, text_print_index },
  { "samples", "", TEXT_REPORT, text_print_index },
  { "seconds", "", TEXT_REPORT, text_print_index },
  { "processes", "", TEXT_REPORT, text_print_index },
  { "experiment_ids", "", TEXT_REPORT, text_print_index },
  { "gcevents", "", TEXT_REPORT, text_print_index },
  { "datasize", "", TEXT_REPORT, text_print_index },
  { "duration", "", TEXT_REPORT, text_print_index },
  { "indxobj", "NAME", TEXT_REPORT, text_print_index },
  { "indxobj_list", "", TEXT_REPORT, text_list_indexes },
  { "indxobj_define", "NAME EXPRESSION", TEXT_DEFAULT, text_define_index },

  { "experiment_list", "", TEXT_REPORT, text_list_experiments, .alias = "exp_list" },
  { "sample_list", "", TEXT_REPORT, text_list_selection, .variant = TEXT_SELECT_SAMPLES },
  { "thread_list", "", TEXT_REPORT, text_list_selection, .variant = TEXT_SELECT_THREADS },
  { "lwp_list", "", TEXT_REPORT, text_list_selection, .variant = TEXT_SELECT_LWPS },
  { "cpu_list", "", TEXT_REPORT, text_list_selection, .variant = TEXT_SELECT_CPUS },
  { "object_list", "", TEXT_REPORT, text_list_objects },
  { "metric_list", "", TEXT_REPORT, text_list_metrics },
  { "cmetric_list", "", TEXT_REPORT, text_list_metrics, "caller-callee", TEXT_FLAVORS_ATTRIBUTED, "gmetric_list" },
  { "indx_metric_list", "", TEXT_REPORT, text_list_metrics, "index-object", TEXT_FLAVORS_EXCLUSIVE },
  { "describe", "", TEXT_REPORT, text_describe },

  { "filters", "EXPRESSION", TEXT_SETTING, text_set_filter },
  { "sample_select", "LIST", TEXT_SETTING, text_set_selection, "SAMPLE_MAP", TEXT_SELECT_SAMPLES },
  { "thread_select", "LIST", TEXT_SETTING, text_set_selection, "THRID", TEXT_SELECT_THREADS },
  { "lwp_select", "LIST", TEXT_SETTING, text_set_selection, "LWPID", TEXT_SELECT_LWPS },
  { "cpu_select", "LIST", TEXT_SETTING, text_set_selection, "CPUID", TEXT_SELECT_CPUS },
  { "object_select", "OBJECTS", TEXT_SETTING, text_set_objects, .variant = TEXT_OBJECTS_ONLY },
  { "object_show", "OBJECTS", TEXT_DEFAULT, text_set_objects, .variant = TEXT_OBJECTS_SHOW },
  { "object_hide", "OBJECTS", TEXT_DEFAULT, text_set_objects, .variant = TEXT_OBJECTS_HIDE },
  { "object_api", "OBJECTS", TEXT_DEFAULT, text_set_objects, .variant = TEXT_OBJECTS_API },
  { "objects_default", "", TEXT_SETTING, text_set_objects, .variant = TEXT_OBJECTS_SHOW },
  { "en_desc", "on|off|=REGEX", TEXT_DEFAULT, text_set_descendants },

  { "header", "[ID]", TEXT_REPORT, text_print_headers },
  { "overview", "", TEXT_REPORT, text_print_overview },
  { "objects", "", TEXT_REPORT, text_print_objects },
  { "statistics", "[ID]", TEXT_REPORT, text_print_samples },
  { "sample_detail", "[ID]", TEXT_REPORT, text_print_samples, .variant = TRUE },
  { "open_exp", "PATH", TEXT_SETTING, text_set_experiments, .variant = TEXT_EXPERIMENTS_OPEN },
  { "add_exp", "PATH", TEXT_SETTING, text_set_experiments, .variant = TEXT_EXPERIMENTS_ADD },
  { "drop_exp", "PATH", TEXT_SETTING, text_set_experiments, .variant = TEXT_EXPERIMENTS_DROP },

  { "limit", "N", TEXT_DEFAULT, text_set_number, .variant = TEXT_NUMBER_LIMIT },
  { "name", "long|short|mangled[:soname]", TEXT_DEFAULT, text_set_names },
  { "viewmode", "user|expert|machine", TEXT_DEFAULT, text_set_mode },
  { "compare", "on|off|delta|ratio", TEXT_DEFAULT, text_set_compare },
  { "printmode", "text|html|CHARACTER", TEXT_DEFAULT, text_set_print_mode },
  { "outfile", "FILE", TEXT_SETTING, text_set_output },
  { "appendfile", "FILE", TEXT_SETTING, text_set_output, .variant = TRUE },
  { "script", "FILE", TEXT_SETTING, text_run_script },
  { "version", "", TEXT_REPORT, print_version },
  { "help", "", TEXT_REPORT, print_help, .alias = "xhelp" },
  { "quit", "", TEXT_REPORT, quit, .alias = "exit" },

  { "dprofile", "", TEXT_REPORT, text_dump_events, "Clock Profiling", STRATA_KIND_CLOCK },
  { "diotrace", "", TEXT_REPORT, text_dump_events, "IO trace", STRATA_KIND_IO },
  { "dheap", "", TEXT_REPORT, text_dump_events, "Heaptrace", STRATA_KIND_HEAP },
  { "dsync", "", TEXT_REPORT, text_dump_events, "Synctrace", STRATA_KIND_WAIT },
  { "dhwc", "", TEXT_REPORT, text_dump_events, "HW Counter Profiling", STRATA_KIND_COUNTER },
  { "dumpgc", "", TEXT_REPORT, text_dump_collections },

  { "deadlocks", "", TEXT_REPORT, warn_no_effect, NO_DATA },
  { "dsummary", "[ID]", TEXT_REPORT, warn_no_effect, NO_DATA },

  { "preload_libdirs", "FOLDERS", TEXT_DEFAULT, warn_no_effect, N_ ("It is for gprofng’s collector.") },
  { "procstats", "", TEXT_REPORT, warn_no_effect, INTERNAL },
  { "dmap", "", TEXT_REPORT, warn_no_effect, INTERNAL },
  { "dstacks", "", TEXT_REPORT, warn_no_effect, INTERNAL },
  { NULL },
};

static void
print_help (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  text_print (session, "%s\n", _ ("Commands, as in “gprofng display text”:"));
  for (const TextCommand *each = commands; each->name != NULL; each++)
    if (each->run != warn_no_effect)
      text_print (session, "  %s%s%s\n", each->name, *each->usage != '\0' ? " " : "", each->usage);
}

const TextCommand *
text_command_find (const char *name, GError **error)
{
  g_autoptr (GString) candidates = g_string_new (NULL);
  const TextCommand *found = NULL;
  guint n_found = 0;

  for (const TextCommand *each = commands; each->name != NULL; each++)
    if (g_ascii_strcasecmp (each->name, name) == 0 || g_strcmp0 (each->alias, name) == 0)
      return each;
    else if (*name != '\0' && g_ascii_strncasecmp (each->name, name, strlen (name)) == 0)
      {
        g_string_append_printf (candidates, "%s%s", n_found++ > 0 ? ", " : "", each->name);
        found = each;
      }

  if (n_found == 0)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("There is no command “%s”. “help” lists them."), name);
  else if (n_found > 1)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” could be any of: %s."), name, candidates->str);
  return n_found == 1 ? found : NULL;
}

int
text_command_count_arguments (const TextCommand *self, const char *const *words, GError **error)
{
  g_auto (GStrv) wanted = g_strsplit (self->usage, " ", -1);
  int n = 0;

  g_assert_cmpuint (g_strv_length (wanted), <=, TEXT_MAX_ARGUMENTS);
  for (; wanted[n] != NULL && *wanted[n] != '['; n++)
    if (words[n] == NULL)
      {
        g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("Write it like this: %s %s."), self->name,
                     self->usage);
        return -1;
      }
  return n
         + (wanted[n] != NULL && words[n] != NULL
            && (g_ascii_strcasecmp (words[n], "all") == 0
                || g_ascii_string_to_unsigned (words[n], 10, 0, G_MAXUINT, NULL, NULL)));
}

void
text_command_run (const TextCommand *self, TextSession *session, const char *const *arguments)
{
  self->run (session, self, arguments);
  text_session_report_failure (session, self->role != TEXT_REPORT);
}

/* @position is the file and line number, for messages. */
static void
run_line (TextSession *session, char *line, const char *position, gboolean defaults_only)
{
  const char *name = text_script_take_word (&line, FALSE);
  const TextCommand *command = name != NULL ? text_command_find (name + (*name == '-'), &session->error) : NULL;
  /* One word too many is read, to find out whether there is one. */
  const char *words[TEXT_MAX_ARGUMENTS + 2] = { NULL };

  if (command != NULL)
    {
      guint last = strchr (command->usage, ' ') != NULL;

      for (guint i = 0; i < G_N_ELEMENTS (words) - 1 && (i == 0 || words[i - 1] != NULL); i++)
        words[i] = text_script_take_word (&line, i == last && g_str_has_suffix (command->usage, "EXPRESSION"));

      int n_arguments = text_command_count_arguments (command, words, &session->error);
      if (n_arguments >= 0 && words[n_arguments] != NULL)
        text_fail (session, _ ("Write it like this: %s %s."), command->name, command->usage);
      if (defaults_only && command->role != TEXT_DEFAULT)
        text_fail (session, _ ("“%s” cannot be a default."), command->name);
    }

  gboolean is_valid = command != NULL && session->error == NULL;
  if (is_valid)
    command->run (session, command, words);
  if (!session->is_interactive)
    g_prefix_error (&session->error, "%s: ", position);
  if (defaults_only && session->error != NULL)
    {
      text_warn (session, "%s", session->error->message);
      g_clear_error (&session->error);
    }
  text_session_report_failure (session, !is_valid || command->role != TEXT_REPORT);
}

void
text_run_stream (TextSession *session, FILE *stream, const char *name, gboolean defaults_only)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint number = 0; !session->has_ended;)
    {
      if (session->is_interactive && stream == stdin)
        {
          fputs ("(strata) ", stdout);
          fflush (stdout);
        }
      if (!text_script_read_line (stream, line, &number))
        break;

      g_autofree char *position = g_strdup_printf ("%s:%u", name, number);
      if (strlen (line->str) < line->len)
        {
          text_fail (session, _ ("The line has NUL bytes, as UTF-16 does. Save the script as UTF-8."));
          g_string_truncate (line, 0);
        }
      run_line (session, line->str, position, defaults_only);
    }
}

void
text_run_script (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  if (session->script_depth == MAX_SCRIPT_DEPTH)
    {
      text_fail (session, _ ("Scripts can call one another at most %d deep."), MAX_SCRIPT_DEPTH);
      return;
    }

  FILE *stream = g_str_equal (arguments[0], "-") ? stdin : fopen (arguments[0], "re");
  text_session_protect_script (session, arguments[0]);
  session->script_depth++;
  if (stream != NULL)
    text_run_stream (session, stream, arguments[0], FALSE);
  session->script_depth--;
  if (stream == NULL || ferror (stream))
    g_set_error (&session->error, G_FILE_ERROR, g_file_error_from_errno (errno), _ ("Cannot read the script “%s”: %s."),
                 arguments[0], g_strerror (errno));
  if (stream != NULL && stream != stdin)
    fclose (stream);
}
