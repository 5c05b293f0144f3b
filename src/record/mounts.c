#include "record/session.h"

#include <gio/gunixmounts.h>

const char *
strata_session_find_file_system (StrataSession *self, const char *path)
{
  const char *type = NULL;
  gsize longest = 0;

  if (g_str_has_prefix (path, "pipe:"))
    return "pipefs";
  if (g_str_has_prefix (path, "socket:"))
    return "sockfs";
  if (g_str_has_prefix (path, "/memfd:"))
    return "tmpfs";
  /* Of two mounts in one place, the later hides the earlier. */
  for (GList *link = self->mounts; link != NULL && *path == '/'; link = link->next)
    {
      const char *place = g_unix_mount_get_mount_path (link->data);
      gsize length = strlen (place);

      if (length >= longest && strncmp (path, place, length) == 0
          && (length == 1 || path[length] == '/' || path[length] == '\0'))
        {
          longest = length;
          type = g_unix_mount_get_fs_type (link->data);
        }
    }
  return type;
}
