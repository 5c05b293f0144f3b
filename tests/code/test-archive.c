/* Archives files that change, vanish, or are too many to keep open. */
#include "record/store/archive.h"
#include "record/store/free-space.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MIB (G_GINT64_CONSTANT (1) << 20)

static char *recording;

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *position)
{
  return remove (path);
}

static void
remove_folder (gpointer path)
{
  g_assert_no_errno (nftw (path, remove_entry, 4, FTW_DEPTH | FTW_PHYS));
  g_free (path);
}

static const char *
make_folder (void)
{
  recording = g_dir_make_tmp ("strata-test-XXXXXX", NULL);
  g_test_queue_destroy (remove_folder, recording);
  return recording;
}

static int
make_file (gint64 size)
{
  int fd = memfd_create ("program", MFD_CLOEXEC);

  g_assert_cmpint (write (fd, "first", 5), ==, 5);
  g_assert_cmpint (ftruncate (fd, size), ==, 0);
  return fd;
}

static void
add_and_close (StrataArchive *archive, int fd, const char *path, const char *name)
{
  strata_archive_add (archive, fd, path, name, FALSE);
  close (fd);
}

static char *
dup_path (const char *name)
{
  return g_build_filename (recording, "archives", name, NULL);
}

static void
assert_copy (const char *name, gsize size)
{
  g_autofree char *path = dup_path (name), *folder = dup_path (NULL), *text = NULL;
  GStatBuf status;
  gsize length;

  g_assert_true (g_file_get_contents (path, &text, &length, NULL));
  g_assert_cmpstr (text, ==, "first");
  g_assert_cmpuint (length, ==, size);
  g_assert_cmpint (g_stat (path, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
  g_assert_cmpint (g_stat (folder, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0700);
}

static guint
count_copies (void)
{
  g_autofree char *path = dup_path (NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  guint count = 0;

  while (folder != NULL && g_dir_read_name (folder) != NULL)
    count++;
  return count;
}

static void
test_overwritten_at_once (void)
{
  StrataArchive *archive = strata_archive_new (make_folder (), STRATA_ARCHIVE_BINARIES);
  int fd = make_file (100);

  strata_archive_add (archive, fd, "/home/app", "app", FALSE);
  strata_archive_add (archive, fd, "/usr/bin/tool", "tool", FALSE);
  g_assert_cmpint (pwrite (fd, "other", 5, 0), ==, 5);
  g_assert_cmpint (futimens (fd, (struct timespec[]){ { 1 }, { 1 } }), ==, 0);
  close (fd);
  g_assert_true (strata_archive_finish (archive, NULL));
  assert_copy ("app", 100);
  g_assert_cmpuint (count_copies (), ==, 1);
}

static void
test_large_file_is_copied_during_the_run (void)
{
  StrataArchive *archive = strata_archive_new (make_folder (), STRATA_ARCHIVE_BINARIES);

  add_and_close (archive, make_file (9 * MIB), "/memfd:program", "large");
  for (g_autofree char *path = dup_path ("large"); !g_file_test (path, G_FILE_TEST_EXISTS);)
    g_usleep (1000);
  assert_copy ("large", 9 * MIB);
  g_assert_true (strata_archive_finish (archive, NULL));
}

static void
test_more_files_than_descriptors (void)
{
  StrataArchive *archive = strata_archive_new (make_folder (), STRATA_ARCHIVE_BINARIES);
  struct rlimit limit;

  getrlimit (RLIMIT_NOFILE, &limit);
  setrlimit (RLIMIT_NOFILE, &(struct rlimit){ 100, limit.rlim_max });
  for (guint i = 0; i < 300; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", i);

      add_and_close (archive, i % 2 ? make_file (10) : open ("/usr/bin/env", O_RDONLY), "/usr/bin/env", name);
    }
  g_assert_true (strata_archive_finish (archive, NULL));
  setrlimit (RLIMIT_NOFILE, &limit);
  g_assert_cmpuint (count_copies (), ==, 300);
  assert_copy ("299", 10);
}

static void
test_disk_is_not_filled (void)
{
  StrataArchive *archive = strata_archive_new (make_folder (), STRATA_ARCHIVE_BINARIES);
  int folder = open (recording, O_RDONLY);
  g_autoptr (GError) error = NULL;
  struct statvfs disk;

  g_assert_cmpint (fstatvfs (folder, &disk), ==, 0);
  g_assert_true (strata_has_room (folder, 1));
  g_assert_false (strata_has_room (folder, G_MAXUINT64));
  g_assert_true (strata_has_room (-1, G_MAXUINT64));
  close (folder);

  add_and_close (archive, make_file ((gint64) (disk.f_blocks * disk.f_frsize) + 9 * MIB), "/home/huge", "huge");
  add_and_close (archive, make_file (10), "/usr/bin/tool", "tool");
  g_assert_false (strata_archive_finish (archive, &error));
  g_assert_error (error, G_FILE_ERROR, G_FILE_ERROR_NOSPC);
  g_assert_nonnull (strstr (error->message, "/home/huge"));
  assert_copy ("tool", 10);
  g_assert_cmpuint (count_copies (), ==, 1);
}

static void
test_none (void)
{
  StrataArchive *archive = strata_archive_new (make_folder (), STRATA_ARCHIVE_NONE);

  add_and_close (archive, make_file (10), "/home/app", "app");
  g_assert_true (strata_archive_finish (archive, NULL));
  g_assert_cmpuint (count_copies (), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/archive/overwritten-at-once", test_overwritten_at_once);
  g_test_add_func ("/archive/large-file-is-copied-during-the-run", test_large_file_is_copied_during_the_run);
  g_test_add_func ("/archive/more-files-than-descriptors", test_more_files_than_descriptors);
  g_test_add_func ("/archive/disk-is-not-filled", test_disk_is_not_filled);
  g_test_add_func ("/archive/none", test_none);
  return g_test_run ();
}
