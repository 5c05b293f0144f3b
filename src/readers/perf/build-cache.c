#include "readers/perf/build-cache.h"

#include "base/text.h"
#include "readers/common/unpack.h"

#include <glib/gi18n-lib.h>

/* An archive's symbolic links are not unpacked, so the place that they lead to is tried too. In old caches that place
 * is the copy itself, and not a folder. */
static char *
find_in (const char *cache, const char *path, const char *build_id, const char *kind)
{
  g_autofree char *start = g_strndup (build_id, 2);
  g_autofree char *link = g_build_filename (cache, ".build-id", start, build_id + 2, NULL);
  g_autofree char *place = g_build_filename (cache, path, build_id, NULL);

  for (guint i = 0; i < 2; i++)
    {
      const char *folder = i == 0 ? link : place;
      g_autofree char *copy = g_build_filename (folder, kind, NULL);

      if (g_file_test (copy, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&copy);
      if (!g_str_equal (kind, "debug") && g_file_test (folder, G_FILE_TEST_IS_REGULAR))
        return g_strdup (folder);
    }
  return NULL;
}

/* “perf archive --all” packs the recording together with a file of the second name. */
static void
unpack_archive (PerfBuildCache *self)
{
  const PerfRecording *recording = self->recording;
  g_autofree char *folder = g_path_get_dirname (recording->path);
  g_autofree char *path = g_strconcat (recording->path, ".tar.bz2", NULL);
  g_autoptr (GError) error = NULL;

  self->has_sought_archive = TRUE;
  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_free (path);
      path = g_build_filename (folder, "perf.symbols.tar.bz2", NULL);
    }
  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return;

  g_autofree char *base = g_path_get_basename (path);
  g_autofree char *shown = strata_text_from_bytes (base);
  g_ptr_array_add (recording->profile->inputs, g_strdup (path));
  self->unpacked = strata_unpack (recording->load, path, shown, &error);
  if (self->unpacked == NULL)
    perf_recording_warn (recording, DAMAGE, STRATA_ALL_KINDS, "archive-damaged",
                         _ ("The binaries in “%s” cannot be used: %s"), shown, error->message);
}

char *
perf_build_cache_find (PerfBuildCache *self, const char *path, const char *build_id, const char *kind)
{
  const char *chosen = g_getenv ("PERF_BUILDID_DIR");
  g_autofree char *cache = chosen != NULL ? g_strdup (chosen) : g_build_filename (g_get_home_dir (), ".debug", NULL);

  if (build_id == NULL || strstr (path, "/../") != NULL || g_str_has_prefix (path, "../"))
    return NULL;

  char *copy = !self->recording->profile->archive_only ? find_in (cache, path, build_id, kind) : NULL;
  if (copy == NULL && !self->has_sought_archive)
    unpack_archive (self);
  return copy == NULL && self->unpacked != NULL ? find_in (self->unpacked, path, build_id, kind) : copy;
}
