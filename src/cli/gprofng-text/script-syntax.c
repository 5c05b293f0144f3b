#include "cli/gprofng-text/script-syntax.h"

#include "base/text.h"

#define BLANKS " \t"

static gboolean
is_quote (char c)
{
  return c == '"' || c == '\'';
}

char *
text_script_take_word (char **rest, gboolean is_expression)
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

gboolean
text_script_read_line (FILE *stream, GString *line, guint *number)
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
