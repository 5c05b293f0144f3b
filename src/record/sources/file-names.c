#include "record/sources/file-names.h"

#include <arpa/inet.h>
#include <gio/gunixmounts.h>
#include <sys/un.h>

struct _StrataMounts
{
  GList *entries;
};

StrataMounts *
strata_mounts_new (void)
{
  StrataMounts *self = g_new (StrataMounts, 1);

  self->entries = g_unix_mounts_get (NULL);
  return self;
}

void
strata_mounts_free (StrataMounts *self)
{
  g_list_free_full (self->entries, (GDestroyNotify) g_unix_mount_free);
  g_free (self);
}

const char *
strata_mounts_find_type (const StrataMounts *self, const char *name)
{
  const char *type = NULL;
  gsize longest = 0;

  if (g_str_has_prefix (name, "pipe:"))
    return "pipefs";
  if (g_str_has_prefix (name, "socket:"))
    return "sockfs";
  if (g_str_has_prefix (name, "/memfd:"))
    return "tmpfs";
  /* Of two mounts in one place, the later hides the earlier. */
  for (GList *link = self->entries; link != NULL && *name == '/'; link = link->next)
    {
      const char *place = g_unix_mount_get_mount_path (link->data);
      gsize length = strlen (place);

      if (length >= longest && strncmp (name, place, length) == 0
          && (length == 1 || name[length] == '/' || name[length] == '\0'))
        {
          longest = length;
          type = g_unix_mount_get_fs_type (link->data);
        }
    }
  return type;
}

char *
strata_format_socket_address (gconstpointer address, gsize length)
{
  union
  {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
    struct sockaddr_un local;
    char bytes[sizeof (struct sockaddr_storage) + 1];
  } copy = { .bytes = "" };
  char host[INET6_ADDRSTRLEN];

  memcpy (&copy, address, MIN (length, sizeof (struct sockaddr_storage)));
  if (copy.any.sa_family == AF_INET && copy.four.sin_port != 0)
    return g_strdup_printf ("%s:%u", inet_ntop (AF_INET, &copy.four.sin_addr, host, sizeof host),
                            ntohs (copy.four.sin_port));
  if (copy.any.sa_family == AF_INET6 && copy.six.sin6_port != 0)
    return g_strdup_printf ("[%s]:%u", inet_ntop (AF_INET6, &copy.six.sin6_addr, host, sizeof host),
                            ntohs (copy.six.sin6_port));
  if (copy.any.sa_family != AF_UNIX || length <= offsetof (struct sockaddr_un, sun_path))
    return g_strdup ("");

  /* A name that starts with a NUL is in no folder, and is written with an @ instead. */
  char *path = copy.bytes + offsetof (struct sockaddr_un, sun_path);
  if (*path == '\0')
    *path = '@';
  return g_strdelimit (g_strdup (path), "\n", ' ');
}
