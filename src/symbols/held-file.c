#include "symbols/held-file.h"

#include "base/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_DESCRIPTORS 128

struct _StrataHeldFile
{
  char *path;
  int fd; /* -1 if it keeps none */
  guint64 size;
  struct stat status;
};

static int n_descriptors;

static void
close_descriptor (StrataHeldFile *self)
{
  close (self->fd);
  self->fd = -1;
  g_atomic_int_add (&n_descriptors, -1);
}

StrataHeldFile *
strata_held_file_new (const char *path, GError **error)
{
  guint64 size;
  int fd = strata_input_open (path, &size, error);

  if (fd < 0)
    return NULL;

  StrataHeldFile *self = g_new (StrataHeldFile, 1);
  *self = (StrataHeldFile){ g_strdup (path), fd, size };
  fstat (fd, &self->status);
  if (g_atomic_int_add (&n_descriptors, 1) >= MOST_DESCRIPTORS)
    close_descriptor (self);
  return self;
}

void
strata_held_file_free (StrataHeldFile *self)
{
  if (self->fd >= 0)
    close_descriptor (self);
  g_free (self->path);
  g_free (self);
}

const char *
strata_held_file_get_path (const StrataHeldFile *self)
{
  return self->path;
}

guint64
strata_held_file_get_size (const StrataHeldFile *self)
{
  return self->size;
}

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size
         && a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

int
strata_held_file_open (const StrataHeldFile *self)
{
  guint64 size;
  struct stat status;

  if (self->fd >= 0)
    return fcntl (self->fd, F_DUPFD_CLOEXEC, 0);

  int fd = strata_input_open (self->path, &size, NULL);
  if (fd < 0 || (fstat (fd, &status) == 0 && is_same_file (&status, &self->status)))
    return fd;
  close (fd);
  return -1;
}
