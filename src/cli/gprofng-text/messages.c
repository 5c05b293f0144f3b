/* Printing, warning and failing. */
#include "base/text.h"
#include "cli/gprofng-text/session.h"

#define FORMAT_ARGUMENTS(format)                                                                                       \
  ({                                                                                                                   \
    va_list arguments;                                                                                                 \
    va_start (arguments, format);                                                                                      \
    char *formatted = g_strdup_vprintf (format, arguments);                                                            \
    va_end (arguments);                                                                                                \
    formatted;                                                                                                         \
  })

gboolean
text_fail (TextSession *self, const char *format, ...)
{
  g_autofree char *message = FORMAT_ARGUMENTS (format);

  if (self->error == NULL)
    g_set_error_literal (&self->error, STRATA_ERROR, STRATA_ERROR_USAGE, message);
  return FALSE;
}

void
text_warn (TextSession *self, const char *format, ...)
{
  g_autofree char *message = FORMAT_ARGUMENTS (format);

  strata_warnings_add (self->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "text-command", "%s", message);
}

void
text_print (TextSession *self, const char *format, ...)
{
  g_autofree char *text = FORMAT_ARGUMENTS (format);

  fputs (text, self->output.stream);
}

void
text_print_line (TextSession *self, const char *format, ...)
{
  g_autofree char *bytes = FORMAT_ARGUMENTS (format);
  g_autofree char *text = strata_text_from_bytes (bytes);
  g_autofree char *line = strata_text_one_line (text);

  fprintf (self->output.stream, "%s\n", line);
}
