#include "output/pending-file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

struct _StrataPendingFile
{
  char *target;
  char *path;          /* a temporary name in the target's folder */
  gboolean is_at_path; /* FALSE while the file has no name, and after it is renamed to the target */
  FILE *stream;
};

/* A file without a name leaves nothing behind if Strata is killed, but not every file system supports one. */
static int
make_file (StrataPendingFile *self, const char *folder, mode_t mode)
{
  int fd = open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);

  if (fd >= 0)
    return fd;
  fd = open (self->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  self->is_at_path = fd >= 0;
  return fd;
}

StrataPendingFile *
strata_pending_file_new (const char *target)
{
  gboolean exists = access (target, F_OK) == 0;

  if (exists && access (target, W_OK) != 0)
    return NULL;

  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *unique = g_uuid_string_random ();
  StrataPendingFile *self = g_new (StrataPendingFile, 1);
  *self = (StrataPendingFile){ g_strdup (target), g_strconcat (folder, "/.strata-", unique, NULL) };

  int fd = make_file (self, folder, exists ? 0600 : 0666);
  /* A file can be writable in a folder that is not. */
  self->stream = fd >= 0 ? fdopen (fd, "w") : exists ? tmpfile () : NULL;
  if (self->stream != NULL)
    return self;

  int code = errno;
  strata_pending_file_free (self);
  errno = code;
  return NULL;
}

FILE *
strata_pending_file_get_stream (const StrataPendingFile *self)
{
  return self->stream;
}

void
strata_pending_file_free (StrataPendingFile *self)
{
  if (self->stream != NULL)
    fclose (self->stream);
  if (self->is_at_path)
    unlink (self->path);
  g_free (self->target);
  g_free (self->path);
  g_free (self);
}

/* Gives the new file the old one's owner and mode. Returns FALSE if it cannot match the old file in all but its
 * contents. */
static gboolean
copy_attributes (const StrataPendingFile *self)
{
  int fd = fileno (self->stream);
  struct stat old;

  if (stat (self->target, &old) != 0)
    return TRUE;
  return old.st_nlink == 1 && getxattr (self->target, ACCESS_LIST, NULL, 0) < 0
         && fgetxattr (fd, ACCESS_LIST, NULL, 0) < 0 && fchown (fd, old.st_uid, old.st_gid) == 0
         && fchmod (fd, old.st_mode & ALLPERMS) == 0;
}

static gboolean
move_into_place (StrataPendingFile *self)
{
  g_autofree char *link = g_strdup_printf ("/proc/self/fd/%d", fileno (self->stream));

  if (!self->is_at_path && linkat (AT_FDCWD, link, AT_FDCWD, self->path, AT_SYMLINK_FOLLOW) != 0)
    return FALSE;
  self->is_at_path = rename (self->path, self->target) != 0;
  return !self->is_at_path;
}

/* Adds what it wrote to *@n_copied, even if it fails. */
static int
copy_contents (const StrataPendingFile *self, int to, off_t *n_copied)
{
  char buffer[1 << 16];

  for (;;)
    {
      gssize count = pread (fileno (self->stream), buffer, sizeof buffer, *n_copied);

      if (count > 0)
        count = write (to, buffer, count);
      if (count == 0 || (count < 0 && errno != EINTR))
        return count == 0 ? 0 : errno;
      *n_copied += MAX (count, 0);
    }
}

/* The space is allocated first, so that the old contents stay untouched if the disk is full. */
static int
overwrite (const StrataPendingFile *self, int fd)
{
  off_t size = ftello (self->stream), n_copied = 0;
  struct stat old;

  if (fstat (fd, &old) != 0)
    return errno;

  int code = size > old.st_size ? posix_fallocate (fd, old.st_size, size - old.st_size) : 0;
  if (code == 0)
    code = copy_contents (self, fd, &n_copied);
  return ftruncate (fd, code == 0 ? size : old.st_size) == 0 || code != 0 ? code : errno;
}

/* Other processes may be appending too, so a failed copy is undone only if none of them has written since it began. */
static int
extend (const StrataPendingFile *self, int fd)
{
  off_t start = lseek (fd, 0, SEEK_END), n_copied = 0;
  int code = copy_contents (self, fd, &n_copied);

  if (code != 0 && lseek (fd, 0, SEEK_END) == start + n_copied)
    (void) !ftruncate (fd, start);
  return code;
}

static int
write_in_place (const StrataPendingFile *self, gboolean append)
{
  int fd = open (self->target, O_WRONLY | O_CREAT | O_CLOEXEC | (append ? O_APPEND : 0), 0666);

  if (fd < 0)
    return errno;

  int code = append ? extend (self, fd) : overwrite (self, fd);
  return close (fd) == 0 || code != 0 ? code : errno;
}

int
strata_pending_file_replace (StrataPendingFile *self)
{
  if (fsync (fileno (self->stream)) != 0)
    return errno;
  return copy_attributes (self) && move_into_place (self) ? 0 : write_in_place (self, FALSE);
}

int
strata_pending_file_append (StrataPendingFile *self)
{
  return write_in_place (self, TRUE);
}
