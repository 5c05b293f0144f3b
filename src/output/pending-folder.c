#include "output/pending-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct _StrataPendingFolder
{
  char *target;
  char *path; /* a temporary name beside the target */
  gboolean is_at_path;
  int code; /* of the first failure */
};

StrataPendingFolder *
strata_pending_folder_new (const char *target)
{
  g_autofree char *parent = g_path_get_dirname (target);
  StrataPendingFolder *self = g_new (StrataPendingFolder, 1);

  *self = (StrataPendingFolder){ g_strdup (target), g_build_filename (parent, ".strata-XXXXXX", NULL) };
  self->is_at_path = g_mkdtemp (self->path) != NULL;
  self->code = self->is_at_path ? 0 : errno;
  return self;
}

void
strata_pending_folder_add_folder (StrataPendingFolder *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->path, name, NULL);

  if (self->code == 0 && mkdir (path, 0700) != 0)
    self->code = errno;
}

static int
append (int fd, const char *bytes, gsize size, gsize n_zeros)
{
  while (size > 0)
    {
      gssize count = write (fd, bytes, size);

      if (count < 0 && errno != EINTR)
        return errno;
      bytes += MAX (count, 0);
      size -= MAX (count, 0);
    }
  return n_zeros == 0 || ftruncate (fd, lseek (fd, 0, SEEK_END) + (off_t) n_zeros) == 0 ? 0 : errno;
}

void
strata_pending_folder_append (StrataPendingFolder *self, const char *name, gconstpointer bytes, gsize size,
                              gsize n_zeros)
{
  g_autofree char *path = g_build_filename (self->path, name, NULL);

  if (self->code != 0)
    return;

  int fd = open (path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  self->code = fd >= 0 ? append (fd, bytes, size, n_zeros) : errno;
  if (fd >= 0 && close (fd) != 0 && self->code == 0)
    self->code = errno;
}

gboolean
strata_pending_folder_has_failed (const StrataPendingFolder *self)
{
  return self->code != 0;
}

static int
move_into_place (const StrataPendingFolder *self)
{
  if (renameat2 (AT_FDCWD, self->path, AT_FDCWD, self->target, RENAME_NOREPLACE) == 0)
    return 0;
  /* Some file systems, such as NFS, lack that flag. There an empty folder claims the name first. */
  if ((errno != EINVAL && errno != ENOSYS) || mkdir (self->target, 0700) != 0)
    return errno;

  int code = rename (self->path, self->target) == 0 ? 0 : errno;
  if (code != 0)
    rmdir (self->target);
  return code;
}

int
strata_pending_folder_finish (StrataPendingFolder *self)
{
  if (self->code == 0)
    {
      self->code = move_into_place (self);
      self->is_at_path = self->code != 0;
    }
  return self->code;
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *position)
{
  (void) remove (path);
  return 0;
}

void
strata_pending_folder_free (StrataPendingFolder *self)
{
  if (self->is_at_path)
    nftw (self->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  g_free (self->target);
  g_free (self->path);
  g_free (self);
}
