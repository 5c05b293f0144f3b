#include "record/out-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE 65536
#define FILLER_PACKET 0

void
strata_out_file_init (StrataOutFile *self, const char *folder, const char *name, gboolean in_blocks, GError **error)
{
  *self = (StrataOutFile){ g_build_filename (folder, name, NULL), g_string_new (NULL), 0, in_blocks, FALSE, error };
}

void
strata_out_file_resume (StrataOutFile *self)
{
  struct stat status;

  if (stat (self->path, &status) == 0)
    self->flushed = status.st_size;
}

void
strata_out_file_clear (StrataOutFile *self)
{
  g_free (self->path);
  g_string_free (self->buffer, TRUE);
}

static gpointer
append_packet (GString *buffer, guint type, gsize size)
{
  const guint16 header[] = { size, type };
  gsize start = buffer->len;

  g_string_set_size (buffer, start + size);
  memset (buffer->str + start, 0, size);
  return memcpy (buffer->str + start, header, sizeof header);
}

gpointer
strata_out_file_add_packet (StrataOutFile *self, guint type, gsize size)
{
  gsize room = BLOCK_SIZE - (self->flushed + self->buffer->len) % BLOCK_SIZE;

  if (size > room)
    append_packet (self->buffer, FILLER_PACKET, room);
  return append_packet (self->buffer, type, size);
}

static gboolean
write_buffer (StrataOutFile *self, int fd)
{
  guint64 end = self->flushed + self->buffer->len;

  /* Readers expect whole blocks, and take zeros for room that was never used. */
  if (self->in_blocks && ftruncate (fd, (off_t) ((end + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE)) != 0)
    return FALSE;
  for (gsize done = 0; done < self->buffer->len;)
    {
      gssize count = pwrite (fd, self->buffer->str + done, self->buffer->len - done, (off_t) (self->flushed + done));

      if (count < 0 && errno != EINTR)
        return FALSE;
      done += MAX (count, 0);
    }
  self->flushed = end;
  return TRUE;
}

static void
take_back_write (StrataOutFile *self, int fd)
{
  if (ftruncate (fd, (off_t) self->flushed) == 0 && self->in_blocks)
    (void) !ftruncate (fd, (off_t) ((self->flushed + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE));
}

void
strata_out_file_make (StrataOutFile *self)
{
  int fd = self->is_wanted && *self->error == NULL
               ? open (self->path, O_WRONLY | O_CREAT | O_CLOEXEC, STRATA_RECORDING_FILE_MODE)
               : -1;

  if (fd >= 0)
    close (fd);
  self->is_wanted = FALSE;
}

void
strata_out_file_flush (StrataOutFile *self)
{
  if (self->buffer->len > 0 && *self->error == NULL)
    {
      int fd = open (self->path, O_WRONLY | O_CREAT | O_CLOEXEC, STRATA_RECORDING_FILE_MODE);

      if (fd < 0 || !write_buffer (self, fd))
        {
          int code = errno;
          g_autofree char *name = g_filename_display_name (self->path);

          g_set_error (self->error, G_FILE_ERROR, g_file_error_from_errno (code), _ ("Cannot write “%s”: %s."), name,
                       g_strerror (code));
          take_back_write (self, fd);
        }
      if (fd >= 0)
        close (fd);
    }
  g_string_truncate (self->buffer, 0);
}
