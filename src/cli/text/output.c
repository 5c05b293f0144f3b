#include "cli/text/output.h"

#include "output/save.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

static gboolean
copy_stream (FILE *to, gpointer from, GError **error)
{
  char buffer[BUFSIZ];
  gboolean complete = fflush (from) == 0 && !ferror (from) && fseek (from, 0, SEEK_SET) == 0;

  for (gsize n; complete && (n = fread (buffer, 1, sizeof buffer, from)) > 0;)
    complete = fwrite (buffer, 1, n, to) == n;
  if (complete && !ferror (from))
    return TRUE;
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_OUTPUT, _ ("Cannot write the output: %s."), g_strerror (errno));
  return FALSE;
}

gboolean
text_output_close (TextOutput *self, GError **error)
{
  g_autofree char *path = self->path;
  FILE *gathered = self->stream;

  *self = (TextOutput){ stdout };
  if (path == NULL)
    return TRUE;

  gboolean saved = g_str_equal (path, "/dev/null") || strata_save (path, copy_stream, gathered, error);
  fclose (gathered);
  return saved;
}

gboolean
text_output_open (TextOutput *self, const char *path, gboolean append, GError **error)
{
  gboolean is_stderr = g_str_equal (path, "--") || g_str_equal (path, "/dev/stderr");
  g_autofree char *earlier = NULL;
  gsize length = 0;

  if (!text_output_close (self, error))
    return FALSE;
  if (is_stderr || g_str_equal (path, "-") || g_str_equal (path, "/dev/stdout"))
    {
      self->stream = is_stderr ? stderr : stdout;
      return TRUE;
    }
  if (append && g_file_test (path, G_FILE_TEST_IS_REGULAR) && !g_file_get_contents (path, &earlier, &length, error))
    return FALSE;

  FILE *gathered = tmpfile ();
  if (gathered == NULL)
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_OUTPUT, _ ("Cannot make a temporary file: %s."),
                   g_strerror (errno));
      return FALSE;
    }
  if (earlier != NULL)
    fwrite (earlier, 1, length, gathered);
  *self = (TextOutput){ gathered, g_strdup (path) };
  return TRUE;
}
