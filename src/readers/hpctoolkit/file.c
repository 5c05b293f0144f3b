#include "readers/hpctoolkit/file.h"

#include "base/input.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

HpcFile *
hpc_file_open (const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  guint64 size = 0;
  int fd = strata_input_open (path, &size, &cause);

  if (fd < 0)
    {
      g_autofree char *name = g_filename_display_basename (path);

      g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                   _ ("Cannot read %s: %s. Copy the whole database folder, or run hpcprof again."), name,
                   cause->message);
      return NULL;
    }

  HpcFile *self = g_new (HpcFile, 1);
  *self = (HpcFile){ g_strdup (path), fd, size, .readahead = 64 * 1024 };
  return self;
}

void
hpc_file_close (HpcFile *self)
{
  close (self->fd);
  g_free (self->window);
  g_free (self->path);
  g_free (self);
}

gboolean
hpc_file_holds (const HpcFile *self, guint64 offset, guint64 count, guint64 stride)
{
  return offset <= self->size && (stride == 0 || count <= (self->size - offset) / stride);
}

const guint8 *
hpc_file_peek (HpcFile *self, guint64 offset, gsize size)
{
  guint64 skip = offset - self->window_start;

  if (self->window != NULL && offset >= self->window_start && skip <= self->window_size
      && size <= self->window_size - skip)
    return self->window + skip;
  if (!hpc_file_holds (self, offset, size, 1))
    return NULL;

  gsize wanted = MAX (size, MIN (self->readahead, self->size - offset));
  g_free (self->window);
  self->window = g_try_malloc (wanted + 1);
  self->window_start = offset;
  self->window_size = self->window != NULL ? strata_input_read (self->fd, offset, self->window, wanted) : 0;
  return self->window_size >= size ? self->window : NULL;
}

void
hpc_file_prefetch (const HpcFile *self, guint64 offset)
{
  posix_fadvise (self->fd, (off_t) offset, sizeof (guint64), POSIX_FADV_WILLNEED);
}

gboolean
hpc_file_has_text (HpcFile *self, guint64 offset, const char *text)
{
  const guint8 *bytes = hpc_file_peek (self, offset, strlen (text));

  return bytes != NULL && memcmp (bytes, text, strlen (text)) == 0;
}

gboolean
hpc_fail_cut (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);

  g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
               _ ("%s is cut short. Let hpcprof finish, or copy the database again."), name);
  return FALSE;
}

gboolean
hpc_fail_damaged (const char *path, const char *cause, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);

  g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
               _ ("%s is damaged: %s. Copy the database again, or run hpcprof again."), name, cause);
  return FALSE;
}

gboolean
hpc_fail_development_format (const char *years, GError **error)
{
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_VERSION,
               _ ("It was written by a development build of HPCToolkit from %s, in a format that was never released. "
                  "Run hpcprof of release 2022.10 or later on the measurements."),
               years);
  return FALSE;
}
