#include "readers/common/unpack.h"

#include "base/input.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

typedef struct
{
  StrataLoad *load;
  const char *name;
  Archive *archive;
  const char *folder;
  guint64 n_bytes;
  guint n_files;
  gint64 n_reported;
  gboolean broken;
} Unpacking;

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *position)
{
  (void) remove (path);
  return 0;
}

static void
remove_folder (gpointer folder)
{
  nftw (folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  g_free (folder);
}

/* Returns NULL for a name that leads out of the folder. No symbolic links are unpacked, so checking the text is
 * enough. */
static char *
dup_entry_path (const Unpacking *self, const char *entry_name)
{
  g_autofree char *joined = g_build_filename (self->folder, entry_name != NULL ? entry_name : "..", NULL);
  g_autofree char *path = g_canonicalize_filename (joined, NULL);

  if (!g_str_has_prefix (path, self->folder) || path[strlen (self->folder)] != '/')
    return NULL;
  return g_steal_pointer (&path);
}

static gboolean
check_limits (const Unpacking *self, guint64 more_bytes, GError **error)
{
  if (self->n_files <= STRATA_MAX_UNPACKED_FILES && more_bytes <= STRATA_MAX_UNPACKED_BYTES - self->n_bytes)
    return TRUE;
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_LIMIT,
               _ ("“%s” unpacks to more than the limit of %u GiB or %u files. Unpack it yourself and open the folder."),
               self->name, (guint) (STRATA_MAX_UNPACKED_BYTES >> 30), STRATA_MAX_UNPACKED_FILES);
  return FALSE;
}

static gboolean
fail_to_write (const Unpacking *self, int code, GError **error)
{
  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), _ ("Cannot unpack “%s” into “%s”: %s."), self->name,
               g_get_tmp_dir (), g_strerror (code));
  return FALSE;
}

static gboolean
copy_data (Unpacking *self, int fd, GError **error)
{
  const void *block;
  size_t size;
  la_int64_t offset;
  guint64 end = 0;
  int status;

  while ((status = archive_read_data_block (self->archive, &block, &size, &offset)) == ARCHIVE_OK)
    {
      gint64 consumed = archive_filter_bytes (self->archive, -1);

      end = MAX (end, (guint64) offset + size);
      if (!check_limits (self, end, error) || g_cancellable_set_error_if_cancelled (self->load->cancellable, error))
        return FALSE;
      errno = ENOSPC;
      if (pwrite (fd, block, size, offset) != (gssize) size)
        return fail_to_write (self, errno, error);
      strata_progress_advance (self->load->progress, MAX (consumed - self->n_reported, 0));
      self->n_reported = MAX (consumed, self->n_reported);
    }
  self->broken = status != ARCHIVE_EOF;
  /* A sparse file can end in a hole. */
  if (!self->broken && (guint64) offset > end && check_limits (self, offset, NULL) && ftruncate (fd, offset) == 0)
    end = offset;
  self->n_bytes += end;
  return TRUE;
}

static gboolean
unpack_entry (Unpacking *self, struct archive_entry *entry, GError **error)
{
  g_autofree char *path = dup_entry_path (self, archive_entry_pathname (entry));
  g_autofree char *original = dup_entry_path (self, archive_entry_hardlink (entry));

  self->n_files++;
  if (!check_limits (self, MAX (archive_entry_size (entry), 0), error))
    return FALSE;
  if (path == NULL || (original == NULL && archive_entry_filetype (entry) != AE_IFREG))
    return TRUE;

  g_autofree char *parent = g_path_get_dirname (path);
  g_mkdir_with_parents (parent, 0700);
  if (original != NULL)
    return link (original, path) == 0 || errno != ENOSPC || fail_to_write (self, errno, error);

  int fd = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (fd < 0)
    return fail_to_write (self, errno, error);

  gboolean copied = copy_data (self, fd, error);
  close (fd);
  return copied;
}

/* A file that is just compressed keeps its name, less the suffix. Returns FALSE if it is not even that. */
static gboolean
name_single_file (const Unpacking *self, struct archive_entry *entry)
{
  g_autofree char *name = g_path_get_basename (self->name);
  char *dot = strrchr (name, '.');

  if (dot != NULL && strspn (name, ".") < (gsize) (dot - name))
    *dot = '\0';
  archive_entry_copy_pathname (entry, name);
  return archive_filter_code (self->archive, 0) != ARCHIVE_FILTER_NONE;
}

static gboolean
unpack_entries (Unpacking *self, int fd, GError **error)
{
  struct archive_entry *entry;
  int status = archive_read_open_fd (self->archive, fd, 256 * 1024);

  while (status >= ARCHIVE_WARN && !self->broken)
    {
      status = archive_read_next_header (self->archive, &entry);
      if (status == ARCHIVE_EOF || status < ARCHIVE_WARN)
        break;
      if (archive_format (self->archive) == ARCHIVE_FORMAT_RAW && !name_single_file (self, entry))
        {
          g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _ ("unrecognized format"));
          return FALSE;
        }

      if (!unpack_entry (self, entry, error))
        return FALSE;
    }

  const char *cause = archive_error_string (self->archive);
  if (cause == NULL)
    cause = _ ("it ends too early");
  if (self->n_files == 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                         status == ARCHIVE_EOF ? _ ("it is empty") : cause);
  else if (self->broken || status != ARCHIVE_EOF)
    strata_warnings_add (self->load->profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "archive-damaged",
                         _ ("The archive “%s” is damaged (%s). Only what comes before the damage was read."),
                         self->name, cause);
  return self->n_files > 0;
}

const char *
strata_make_temporary_folder (StrataLoad *load, GError **error)
{
  g_autofree char *made = g_dir_make_tmp ("strata-XXXXXX", error);
  char *folder = made != NULL ? g_canonicalize_filename (made, NULL) : NULL;

  if (folder != NULL)
    strata_profile_keep (load->profile, folder, remove_folder);
  return folder;
}

const char *
strata_unpack (StrataLoad *load, const char *path, const char *name, GError **error)
{
  g_autoptr (Archive) archive = archive_read_new ();
  Unpacking self = { load, name, archive, strata_make_temporary_folder (load, error) };
  guint64 size;

  if (self.folder == NULL)
    return NULL;

  int fd = strata_input_open (path, &size, error);
  if (fd < 0)
    {
      g_prefix_error (error, _ ("Cannot read “%s”: "), name);
      return NULL;
    }

  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_lz4 (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
  archive_read_support_format_tar (archive);
  archive_read_support_format_zip (archive);
  archive_read_support_format_raw (archive);
  strata_progress_expect (load->progress, size);

  gboolean unpacked = unpack_entries (&self, fd, error);
  close (fd);
  return unpacked ? self.folder : NULL;
}
