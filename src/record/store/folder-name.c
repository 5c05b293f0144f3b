#include "record/store/folder-name.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

static char *
find_stem (const char *wanted, const char *program)
{
  char *stem = wanted != NULL ? g_strdup (wanted) : g_path_get_basename (program);
  gsize length = strlen (stem);

  while (length > 1 && stem[length - 1] == '/')
    stem[--length] = '\0';
  if (g_str_has_suffix (stem, ".er"))
    stem[length - strlen (".er")] = '\0';
  return stem;
}

char *
strata_make_recording_folder (const char *wanted, const char *program, GError **error)
{
  g_autofree char *stem = find_stem (wanted, program);

  for (guint number = wanted != NULL ? 0 : 1;; number++)
    {
      g_autofree char *path = number > 0 ? g_strdup_printf ("%s.%u.er", stem, number) : g_strconcat (stem, ".er", NULL);
      int code = mkdir (path, 0700) == 0 ? 0 : errno;

      if (code == 0)
        return g_steal_pointer (&path);
      if (code != EEXIST)
        {
          g_autofree char *shown = g_filename_display_name (path);

          g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), _ ("Cannot make “%s”: %s."), shown,
                       g_strerror (code));
          return NULL;
        }
    }
}
