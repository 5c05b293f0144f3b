/* Commands from a script file or from standard input, one on each line. */
#include "base/text.h"
#include "cli/gprofng-text/commands.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

#define MAX_SCRIPT_DEPTH 16
#define BLANKS " \t"

static gboolean
is_quote (char c)
{
  return c == '"' || c == '\'';
}

/* Quotes hold spaces together, and a backslash is just a backslash. An expression takes the rest of the line. */
static char *
take_word (char **rest, gboolean is_expression)
{
  char *word = *rest + strspn (*rest, BLANKS);
  char *end = is_quote (*word) ? strchr (word + 1, *word) : NULL;

  if (*word == '\0' || *word == '#')
    return NULL;
  if (end != NULL && (!is_expression || end[1] == '\0'))
    word++;
  else
    end = word + strcspn (word, is_expression ? "" : BLANKS);
  *rest = end + (*end != '\0');
  *end = '\0';
  return word;
}

static void
run_line (TextSession *session, char *line, const char *place, gboolean defaults_only)
{
  const char *name = take_word (&line, FALSE);
  const TextCommand *command = name != NULL ? text_command_find (name + (*name == '-'), &session->error) : NULL;
  const char *words[4] = { NULL };

  if (command != NULL)
    {
      guint last = strchr (command->usage, ' ') != NULL;

      for (guint i = 0; i < G_N_ELEMENTS (words) - 1 && (i == 0 || words[i - 1] != NULL); i++)
        words[i] = take_word (&line, i == last && g_str_has_suffix (command->usage, "EXPRESSION"));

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
    g_prefix_error (&session->error, "%s: ", place);
  if (defaults_only && session->error != NULL)
    {
      text_warn (session, "%s", session->error->message);
      g_clear_error (&session->error);
    }
  text_session_report_failure (session, !is_valid || command->role != TEXT_REPORT);
}

/* Appends a line without its end, which is LF, CR LF or CR. Returns FALSE at the end of the stream. */
static gboolean
append_line (FILE *stream, GString *line)
{
  gsize start = line->len;
  int c;

  while ((c = getc (stream)) != EOF && c != '\n' && c != '\r')
    g_string_append_c (line, (char) c);
  if (c == '\r' && (c = getc (stream)) != '\n')
    ungetc (c, stream);
  if (c == EOF && line->len == start)
    return FALSE;
  while (line->len > start && g_ascii_isspace (line->str[line->len - 1]))
    g_string_truncate (line, line->len - 1);
  return TRUE;
}

/* A line that ends in a backslash goes on in the next. Returns FALSE at the end of the stream. */
static gboolean
read_line (FILE *stream, GString *line, guint *number)
{
  g_string_truncate (line, 0);
  while (append_line (stream, line))
    {
      if (++*number == 1)
        g_string_erase (line, 0, (gssize) strata_text_measure_bom (line->str));
      if (!g_str_has_suffix (line->str, "\\"))
        return TRUE;
      g_string_truncate (line, line->len - 1);
    }
  return line->len > 0;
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
      if (!read_line (stream, line, &number))
        break;

      g_autofree char *place = g_strdup_printf ("%s:%u", name, number);
      if (strlen (line->str) < line->len)
        {
          text_fail (session, _ ("The line has NUL bytes, as UTF-16 does. Save the script as UTF-8."));
          g_string_truncate (line, 0);
        }
      run_line (session, line->str, place, defaults_only);
    }
}

void
text_session_note_script (TextSession *session, const char *path)
{
  g_ptr_array_add (session->inputs, g_strdup (g_str_equal (path, "-") ? "/proc/self/fd/0" : path));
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
  text_session_note_script (session, arguments[0]);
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
