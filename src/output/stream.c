#include "output/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The kernel's own limit. */
#define MAX_LINKS 40

static gboolean
is_descriptor_link (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  struct statfs system;

  return g_file_test (path, G_FILE_TEST_IS_SYMLINK) && statfs (folder, &system) == 0
         && system.f_type == PROC_SUPER_MAGIC;
}

char *
strata_follow_links (const char *path)
{
  char *target = g_strdup (path);

  for (guint i = 0; i < MAX_LINKS && !is_descriptor_link (target); i++)
    {
      g_autofree char *next = g_file_read_link (target, NULL);
      g_autofree char *folder = g_path_get_dirname (target);

      if (next == NULL)
        break;
      g_free (target);
      target = g_path_is_absolute (next) ? g_strdup (next) : g_build_filename (folder, next, NULL);
    }
  return target;
}

/* Returns our open descriptor that @target names, or else a standard stream that is open on the same file, or else
 * -1. */
static int
find_descriptor (const char *target)
{
  g_autofree char *name = g_path_get_basename (target);
  gint64 named = -1;
  struct stat wanted, status;

  if (stat (target, &wanted) != 0)
    return -1;
  if (is_descriptor_link (target))
    g_ascii_string_to_signed (name, 10, 0, G_MAXINT, &named, NULL);

  const int candidates[] = { (int) named, STDOUT_FILENO, STDERR_FILENO };
  for (guint i = 0; i < G_N_ELEMENTS (candidates); i++)
    if (candidates[i] >= 0 && fstat (candidates[i], &status) == 0 && status.st_dev == wanted.st_dev
        && status.st_ino == wanted.st_ino)
      return candidates[i];
  return -1;
}

gboolean
strata_is_stream (const char *target)
{
  struct stat status;

  return stat (target, &status) == 0
         && (!S_ISREG (status.st_mode) || is_descriptor_link (target) || find_descriptor (target) >= 0);
}

/* A descriptor is duplicated, because opening its link again would start at another offset in its file, and fails for a
 * socket. */
FILE *
strata_stream_open (const char *target)
{
  int own = find_descriptor (target);
  int fd = own >= 0 ? fcntl (own, F_DUPFD_CLOEXEC, 0) : open (target, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
  FILE *stream = fd >= 0 ? fdopen (fd, "w") : NULL;

  if (stream == NULL && fd >= 0)
    {
      close (fd);
      errno = EBADF;
    }
  return stream;
}

static gboolean
has_lost_reader (FILE *stream)
{
  struct pollfd watch = { fileno (stream), POLLOUT };

  return poll (&watch, 1, 0) > 0 && (watch.revents & (POLLERR | POLLHUP));
}

gboolean
strata_stream_has_ended (FILE *stream)
{
  return ferror (stream) || has_lost_reader (stream);
}

int
strata_stream_flush (FILE *stream)
{
  if (fflush (stream) == 0 && !ferror (stream))
    return 0;

  int code = errno != 0 ? errno : EIO;
  return code == EPIPE || has_lost_reader (stream) ? 0 : code;
}
