#include "output/save.h"

#include "profile/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

static gboolean
fail (const char *path, const char *cause, GError **error)
{
  g_autofree char *shown = strata_text_from_bytes (path);

  g_set_error (error, STRATA_ERROR, STRATA_ERROR_OUTPUT, _ ("Cannot write “%s”: %s."), shown, cause);
  return FALSE;
}

static gboolean
is_recording (const char *folder)
{
  static const char *const marks[] = { "data.frameinfo", "experiment.xml", "meta.db" };

  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      g_autofree char *mark = g_build_filename (folder, marks[i], NULL);

      if (g_file_test (mark, G_FILE_TEST_EXISTS))
        return TRUE;
    }
  return FALSE;
}

gboolean
strata_save (const char *path, StrataSaveFunc func, gpointer data, GError **error)
{
  g_autofree char *existing = realpath (path, NULL);
  const char *target = existing != NULL ? existing : path;
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *temporary = g_build_filename (folder, ".strata-XXXXXX", NULL);

  if (existing != NULL && !g_file_test (existing, G_FILE_TEST_IS_REGULAR))
    return fail (path, _ ("it is not a regular file"), error);
  if (existing != NULL && is_recording (folder))
    return fail (path, _ ("it is part of a recording"), error);

  int fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, 0666);
  FILE *stream = fd >= 0 ? fdopen (fd, "w") : NULL;
  if (stream == NULL)
    return fail (path, g_strerror (errno), error);

  gboolean made = func (stream, data, error);
  int code = fflush (stream) != 0 || ferror (stream) || fsync (fd) != 0 ? (errno != 0 ? errno : EIO) : 0;
  if ((fclose (stream) != 0 && code == 0) || (made && code == 0 && rename (temporary, target) != 0))
    code = errno;
  if (made && code == 0)
    return TRUE;
  g_unlink (temporary);
  return made ? fail (path, g_strerror (code), error) : FALSE;
}
