/* Copies binaries and sources into the experiment, so that it can be read after a rebuild or on another machine. */
#include "record/session.h"

#include "symbols/archive-name.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean
copy_contents (int from, const char *path)
{
  int to = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, STRATA_RECORDING_FILE_MODE);
  off_t offset = 0;
  gssize count;

  if (to < 0)
    return FALSE;
  do
    count = sendfile (to, from, &offset, 1 << 30);
  while (count > 0 || (count < 0 && errno == EINTR));
  return close (to) == 0 && count == 0;
}

/* The copy gets its name only when it is whole. */
static void
archive_file (StrataSession *session, const char *path, const char *suffix, int fd)
{
  g_autofree char *plain = strata_archive_name (path);
  g_autofree char *name = g_strjoin (".", plain, suffix, NULL);
  g_autofree char *copy = g_build_filename (session->path, "archives", name, NULL);
  g_autofree char *partial = g_build_filename (session->path, "archives", "partial", NULL);
  struct stat status;

  if (session->write_error != NULL || access (copy, F_OK) == 0 || fstat (fd, &status) != 0 || !S_ISREG (status.st_mode))
    return;
  if (!copy_contents (fd, partial) || rename (partial, copy) != 0)
    {
      int code = errno;
      g_autofree char *shown = g_filename_display_name (path);

      g_set_error (&session->write_error, G_FILE_ERROR, g_file_error_from_errno (code),
                   _ ("Cannot copy “%s” into the recording: %s."), shown, g_strerror (code));
      unlink (partial);
    }
}

static void
archive_unit_sources (StrataSession *session, Dwarf_Die *unit, GHashTable *seen)
{
  const char *const *folders;
  size_t n_files, n_folders;
  Dwarf_Files *files;

  if (dwarf_getsrcfiles (unit, &files, &n_files) != 0 || dwarf_getsrcdirs (files, &folders, &n_folders) != 0)
    return;
  for (size_t i = 0; i < n_files; i++)
    {
      const char *name = dwarf_filesrc (files, i, NULL, NULL);
      char *path = name[0] == '/' || folders[0] == NULL ? g_strdup (name) : g_build_filename (folders[0], name, NULL);
      int fd = g_hash_table_add (seen, path) && !g_str_has_prefix (path, "/usr/")
                   ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                   : -1;

      if (fd >= 0)
        {
          archive_file (session, path, NULL, fd);
          close (fd);
        }
    }
}

static void
archive_sources (StrataSession *session, const StrataCodeFile *file)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Dwarf *dwarf = dwarf_begin (file->fd, DWARF_C_READ);
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;

  while (dwarf != NULL && dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
    archive_unit_sources (session, &die, seen);
  dwarf_end (dwarf);
}

void
strata_session_archive (StrataSession *self)
{
  g_autofree char *folder = g_build_filename (self->path, "archives", NULL);
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iter;
  StrataCodeFile *file;

  if (self->options->archiving == STRATA_ARCHIVE_NONE)
    return;
  mkdir (folder, STRATA_RECORDING_FOLDER_MODE);
  g_hash_table_iter_init (&iter, self->code_files);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &file))
    if (file->fd >= 0 && elf_kind (file->elf) == ELF_K_ELF)
      {
        /* A program that was rebuilt during the run has several builds. */
        archive_file (self, file->path, g_hash_table_add (paths, file->path) ? NULL : file->build_id, file->fd);
        if (self->options->archiving == STRATA_ARCHIVE_SOURCES && strstr (file->path, "/libstrata-record") == NULL)
          archive_sources (self, file);
      }
}
