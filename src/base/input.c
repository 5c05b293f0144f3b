#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

int
strata_input_open (const char *path, guint64 *size, GError **error)
{
  int fd = open (path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  struct stat status;

  if (fd < 0)
    {
      int code = errno;

      g_set_error_literal (error, G_FILE_ERROR, g_file_error_from_errno (code), g_strerror (code));
      return -1;
    }
  if (fstat (fd, &status) != 0 || !S_ISREG (status.st_mode))
    {
      close (fd);
      g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_INVAL, _ ("Not a regular file"));
      return -1;
    }
  *size = status.st_size;
  return fd;
}

gsize
strata_input_read (int fd, guint64 offset, gpointer buffer, gsize size)
{
  gsize done = 0;

  while (done < size)
    {
      gssize n = pread (fd, (char *) buffer + done, size - done, (off_t) (offset + done));

      if (n > 0)
        done += n;
      else if (n == 0 || errno != EINTR)
        break;
    }
  return done;
}

gssize
strata_input_read_start (const char *path, gpointer buffer, gsize size)
{
  guint64 file_size;
  int fd = strata_input_open (path, &file_size, NULL);

  if (fd < 0)
    return -1;

  gsize length = strata_input_read (fd, 0, buffer, size);
  close (fd);
  return (gssize) length;
}

GBytes *
strata_input_load (const char *path, guint64 limit, GError **error)
{
  guint64 size;
  int fd = strata_input_open (path, &size, error);

  if (fd < 0)
    return NULL;

  char *data = size <= limit ? g_try_malloc (size + 1) : NULL;
  if (data != NULL)
    {
      size = strata_input_read (fd, 0, data, size);
      data[size] = '\0';
    }
  else
    {
      g_autofree char *most = g_format_size_full (limit, G_FORMAT_SIZE_IEC_UNITS);

      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOMEM, _ ("Too large to read (the limit is %s)"), most);
    }
  close (fd);
  return data != NULL ? g_bytes_new_take (data, size) : NULL;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(const char *const *) a, *(const char *const *) b);
}

GPtrArray *
strata_input_list (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  return names;
}
