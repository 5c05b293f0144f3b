#include "output/gprofng/archive.h"

#include "base/input.h"
#include "base/text.h"
#include "symbols/archive-name.h"

#include <elf.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define PIECE_SIZE (1 << 20)

typedef struct
{
  StrataPendingFolder *folder;
  GHashTable *names; /* of the copies so far */
  GCancellable *cancellable;
} Archive;

GPtrArray *
strata_gprofng_name_objects (const StrataProfile *profile)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < profile->objects->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);
      const char *path = object->recorded_path;

      /* gprofng knows a binary by its path alone, and would take its names from any other build that is there. */
      if (path == NULL
          || (g_hash_table_add (taken, (gpointer) path)
              && (object->path != NULL || !g_file_test (path, G_FILE_TEST_EXISTS))))
        g_ptr_array_add (paths, g_strdup (path));
      else
        {
          g_autofree char *parent = g_path_get_dirname (path);
          g_autofree char *base = g_path_get_basename (path);

          g_ptr_array_add (paths, g_strdup_printf ("%s/other-build-%u/%s", parent, i, base));
        }
    }
  return paths;
}

static gboolean
copy_contents (const Archive *self, int fd, guint64 size, const char *name)
{
  g_autofree char *target = g_build_filename ("archives", name, NULL);
  g_autofree char *piece = g_malloc (PIECE_SIZE);

  strata_pending_folder_append (self->folder, target, NULL, 0, 0);
  for (guint64 offset = 0; offset < size && !g_cancellable_is_cancelled (self->cancellable)
                           && !strata_pending_folder_has_failed (self->folder);
       offset += PIECE_SIZE)
    {
      gsize wanted = MIN (size - offset, PIECE_SIZE);

      if (strata_input_read (fd, offset, piece, wanted) != wanted)
        return FALSE;
      strata_pending_folder_append (self->folder, target, piece, wanted, 0);
    }
  return TRUE;
}

static gboolean
copy_file (const Archive *self, const char *path, const char *name, GError **error)
{
  guint64 size = 0;

  if (!g_hash_table_add (self->names, g_strdup (name)))
    return TRUE;

  int fd = strata_input_open (path, &size, NULL);
  gboolean is_copied = fd >= 0 && copy_contents (self, fd, size, name);
  if (fd >= 0)
    close (fd);
  if (!is_copied)
    {
      g_autofree char *shown = strata_text_from_bytes (path);

      g_set_error (error, STRATA_ERROR, STRATA_ERROR_OUTPUT, _ ("Cannot read “%s” to copy it."), shown);
    }
  return is_copied;
}

/* A link in a recording from someone else could lead to any file of this user's. */
static gboolean
is_source (const char *path)
{
  guint64 size = 0;
  char start[SELFMAG] = "";
  int fd = g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? -1 : strata_input_open (path, &size, NULL);

  if (fd < 0)
    return FALSE;
  strata_input_read (fd, 0, start, sizeof start);
  close (fd);
  return memcmp (start, ELFMAG, SELFMAG) != 0;
}

/* Sources already have the names under which gprofng looks for them. */
static gboolean
copy_sources (const Archive *self, const char *archive, GError **error)
{
  g_autoptr (GPtrArray) names = g_file_test (archive, G_FILE_TEST_IS_SYMLINK) ? NULL : strata_input_list (archive);

  for (guint i = 0; names != NULL && i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (archive, names->pdata[i], NULL);

      if (is_source (path) && !copy_file (self, path, names->pdata[i], error))
        return FALSE;
    }
  return TRUE;
}

gboolean
strata_gprofng_write_archive (const StrataProfile *profile, const GPtrArray *paths, StrataPendingFolder *folder,
                              GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Archive self = { folder, names, cancellable };
  const char *archive = NULL;

  strata_pending_folder_add_folder (folder, "archives");
  for (guint i = 0; i < paths->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);

      archive = archive != NULL ? archive : object->archive;
      if (object->path == NULL || paths->pdata[i] == NULL || g_str_equal (object->path, paths->pdata[i]))
        continue;

      g_autofree char *name = strata_archive_name (paths->pdata[i]);
      if (!copy_file (&self, object->path, name, error))
        return FALSE;
    }
  return archive == NULL || copy_sources (&self, archive, error);
}
