#include "cli/gprofng-text/output.h"

gboolean
text_output_close (TextOutput *self, GError **error)
{
  g_autoptr (StrataDestination) destination = self->destination;
  gboolean is_dropped = destination == NULL || (self->lacks_report && strata_destination_replaces (destination));

  *self = (TextOutput){ stdout };
  return is_dropped || strata_destination_finish (destination, error);
}

gboolean
text_output_open (TextOutput *self, const char *path, gboolean append, StrataInputs *inputs, GError **error)
{
  if (!text_output_close (self, error))
    return FALSE;
  /* The path may name the file that standard output goes to. */
  fflush (stdout);
  if (g_str_equal (path, "-") || g_str_equal (path, "--"))
    self->stream = g_str_equal (path, "-") ? stdout : stderr;
  else if ((self->destination = strata_destination_open (path, append, inputs, error)) != NULL)
    self->stream = strata_destination_get_stream (self->destination);
  else
    return FALSE;
  return TRUE;
}
