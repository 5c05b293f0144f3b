#include "symbols/source-file.h"

#include "base/input.h"
#include "base/text.h"
#include "symbols/archive-name.h"

#include <glib/gi18n-lib.h>

static void
add_archived (GPtrArray *candidates, const char *archive, const char *path)
{
  g_autofree char *canonical = g_canonicalize_filename (path, "/");
  g_autofree char *name = strata_archive_name (path);
  g_autofree char *canonical_name = strata_archive_name (canonical);

  g_ptr_array_add (candidates, g_build_filename (archive, name, NULL));
  g_ptr_array_add (candidates, g_build_filename (archive, canonical_name, NULL));
  /* The canonical form has no "..", so it stays inside the recording. */
  g_ptr_array_add (candidates, g_build_filename (archive, canonical, NULL));
}

static void
add_mapped (GPtrArray *candidates, const char *map, const char *path)
{
  g_auto (GStrv) sides = g_strsplit (map, "=", 2);

  if (g_strv_length (sides) < 2)
    return;

  gsize length = strlen (g_strstrip (sides[0]));
  while (length > 0 && sides[0][length - 1] == '/')
    length--;
  if (strncmp (path, sides[0], length) == 0 && (length == 0 || path[length] == '/' || path[length] == '\0'))
    g_ptr_array_add (candidates, g_build_filename (g_strstrip (sides[1]), path + length, NULL));
}

static void
add_outside (GPtrArray *candidates, const StrataSourceSearch *search, const char *path)
{
  for (const char *const *map = search->path_maps; *map != NULL; map++)
    add_mapped (candidates, *map, path);
  for (const char *const *folder = search->folders; *folder != NULL; folder++)
    for (const char *tail = path; tail != NULL && *tail != '\0'; tail = strchr (tail + 1, '/'))
      g_ptr_array_add (candidates, g_build_filename (*folder, tail, NULL));
  g_ptr_array_add (candidates, g_strdup (path));
}

static GPtrArray *
split_lines (GBytes *bytes)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size), *end = text + size;

  if (size > 0)
    text += strata_text_measure_bom (text);
  while (text < end)
    {
      const char *newline = memchr (text, '\n', end - text);
      gsize length = (newline != NULL ? newline : end) - text;
      g_autofree char *line = g_strndup (text, length - (length > 0 && text[length - 1] == '\r'));

      g_ptr_array_add (lines, strata_text_from_bytes (line));
      text += length + 1;
    }
  return lines;
}

StrataSourceFile *
strata_source_file_find (const char *path, const StrataSourceSearch *search, GError **error)
{
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (g_free);

  if (search->archive != NULL)
    add_archived (candidates, search->archive, path);

  guint n_archived = candidates->len;
  if (!search->archive_only)
    add_outside (candidates, search, path);

  for (guint i = 0; i < candidates->len; i++)
    if (g_file_test (g_ptr_array_index (candidates, i), G_FILE_TEST_IS_REGULAR))
      {
        g_autoptr (GBytes) bytes = strata_input_load (g_ptr_array_index (candidates, i), STRATA_LARGEST_SOURCE, error);

        if (bytes == NULL)
          return NULL;

        StrataSourceFile file = { g_ptr_array_steal_index (candidates, i), i < n_archived, split_lines (bytes) };
        return g_memdup2 (&file, sizeof file);
      }
  g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                       search->archive_only ? _ ("The recording has no copy of it") : _ ("It was not found"));
  return NULL;
}

void
strata_source_file_free (StrataSourceFile *self)
{
  g_ptr_array_unref (self->lines);
  g_free (self->path);
  g_free (self);
}

const char *
strata_source_file_get_line (const StrataSourceFile *self, guint line)
{
  return self != NULL && line - 1 < self->lines->len ? g_ptr_array_index (self->lines, line - 1) : "";
}

char *
strata_source_infer_path_map (const char *recorded, const char *actual)
{
  gsize old_length = strlen (recorded), new_length = strlen (actual), shared = 0;

  for (gsize n = 1; n < MIN (old_length, new_length) && recorded[old_length - n] == actual[new_length - n]; n++)
    if (recorded[old_length - n] == '/')
      shared = n;
  return g_strdup_printf ("%.*s=%.*s", (int) (old_length - shared), recorded, (int) (new_length - shared), actual);
}
