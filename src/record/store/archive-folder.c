#include "record/store/archive-folder.h"

#include "base/input.h"
#include "record/store/free-space.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define FILE_MODE 0600
#define FOLDER_MODE 0700
/* The program writes too, so the free space is checked again after so many bytes. */
#define PORTION (4 << 20)

struct _StrataArchiveFolder
{
  char *path;
  GMutex error_lock;
  GError *error;
};

StrataArchiveFolder *
strata_archive_folder_new (const char *recording_folder)
{
  StrataArchiveFolder *self = g_new0 (StrataArchiveFolder, 1);

  self->path = g_build_filename (recording_folder, "archives", NULL);
  g_mutex_init (&self->error_lock);
  return self;
}

gboolean
strata_archive_folder_finish (StrataArchiveFolder *self, GError **error)
{
  gboolean succeeded = self->error == NULL;

  if (!succeeded)
    g_propagate_error (error, self->error);
  g_mutex_clear (&self->error_lock);
  g_free (self->path);
  g_free (self);
  return succeeded;
}

char *
strata_archive_folder_dup_path (const StrataArchiveFolder *self, const char *name)
{
  return g_build_filename (self->path, name, NULL);
}

static void
note_error (StrataArchiveFolder *self, const char *path, int code)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->error_lock);
  g_autofree char *shown = g_filename_display_name (path);

  if (self->error == NULL && code == ENOSPC)
    g_set_error (&self->error, G_FILE_ERROR, G_FILE_ERROR_NOSPC,
                 _ ("Cannot copy “%s” into the recording without filling the disk. Keep that file as it is, or record "
                    "to a disk with more room."),
                 shown);
  else if (self->error == NULL)
    g_set_error (&self->error, G_FILE_ERROR, g_file_error_from_errno (code),
                 _ ("Cannot copy “%s” into the recording: %s."), shown, g_strerror (code));
}

/* Returns 0 or an errno. */
static int
copy_contents (int from, int to, off_t size)
{
  if (ioctl (to, FICLONE, from) == 0)
    return 0;
  for (off_t offset = 0; offset < size;)
    {
      if (!strata_has_room (to, size - offset))
        return ENOSPC;

      gssize count = sendfile (to, from, &offset, MIN (size - offset, PORTION));
      if (count == 0)
        return EIO;
      if (count < 0 && errno != EINTR)
        return errno;
    }
  return 0;
}

static gboolean
is_unchanged (int fd, const struct stat *seen)
{
  struct stat now;

  return fstat (fd, &now) == 0 && now.st_size == seen->st_size && now.st_mtim.tv_sec == seen->st_mtim.tv_sec
         && now.st_mtim.tv_nsec == seen->st_mtim.tv_nsec;
}

gboolean
strata_archive_folder_copy (StrataArchiveFolder *self, int fd, const struct stat *seen, const char *path,
                            const char *name)
{
  g_autofree char *copy = strata_archive_folder_dup_path (self, name);
  g_autofree char *folder = g_path_get_dirname (copy);
  g_autofree char *partial = strata_archive_folder_dup_path (self, "partial-XXXXXX");

  if (access (copy, F_OK) == 0)
    return TRUE;
  if (!is_unchanged (fd, seen))
    return FALSE;

  int to =
      g_mkdir_with_parents (folder, FOLDER_MODE) == 0 ? g_mkstemp_full (partial, O_WRONLY | O_CLOEXEC, FILE_MODE) : -1;
  if (to < 0)
    {
      note_error (self, path, errno);
      return FALSE;
    }

  int code = copy_contents (fd, to, seen->st_size);
  if (close (to) != 0 && code == 0)
    code = errno;
  if (is_unchanged (fd, seen))
    {
      if (code == 0 && rename (partial, copy) == 0)
        return TRUE;
      note_error (self, path, code != 0 ? code : errno);
    }
  unlink (partial);
  return FALSE;
}

void
strata_archive_folder_copy_path (StrataArchiveFolder *self, const char *path, const char *name)
{
  guint64 size;
  int fd = strata_input_open (path, &size, NULL);
  struct stat status;

  if (fd < 0)
    return;
  if (fstat (fd, &status) == 0)
    strata_archive_folder_copy (self, fd, &status, path, name);
  close (fd);
}
