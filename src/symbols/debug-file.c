#include "symbols/debug-file.h"

#include "symbols/archive-name.h"
#include "symbols/debug-download.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

static StrataHeldFile *
open_if_same_build (const StrataDebugLink *link, const char *path, gboolean *is_whole)
{
  g_autoptr (StrataHeldFile) held = strata_held_file_new (path, NULL);
  g_autoptr (StrataElf) file = held != NULL ? strata_elf_open (held) : NULL;

  if (file == NULL || !strata_debug_link_matches (link, file))
    return NULL;
  *is_whole = file->is_whole;
  return g_steal_pointer (&held);
}

static void
add_named_paths (const StrataBinaryFile *binary, const StrataDebugLink *link, const char *linking_path,
                 GPtrArray *paths)
{
  /* gprofng names a copy after the path of the original. */
  if (binary->archive != NULL && link->name != NULL)
    {
      g_autofree char *folder = g_path_get_dirname (linking_path);
      g_autofree char *beside = g_build_filename (folder, link->name, NULL);
      g_autofree char *archived = strata_archive_name (beside);

      g_ptr_array_add (paths, g_build_filename (binary->archive, archived, NULL));
    }
  if (!binary->archive_only)
    strata_debug_link_add_named_paths (link, linking_path, paths);
}

/* The places to look for what @link means, the best first. @linking is the file that has the link. */
static GPtrArray *
list_paths (const StrataBinaryFile *binary, const StrataDebugLink *link, const StrataHeldFile *linking)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *archived = strata_debug_link_dup_archive_name (link);

  if (binary->debug_path != NULL)
    g_ptr_array_add (paths, g_strdup (binary->debug_path));
  if (binary->archive != NULL)
    g_ptr_array_add (paths, g_build_filename (binary->archive, archived, NULL));
  if (!binary->archive_only)
    strata_debug_link_add_build_id_paths (link, paths);
  if (binary->recorded_path != NULL)
    add_named_paths (binary, link, binary->recorded_path, paths);
  add_named_paths (binary, link, strata_held_file_get_path (linking), paths);
  return paths;
}

static void
warn_if_damaged (const StrataBinaryFile *binary, const char *path)
{
  g_autoptr (StrataElf) file = strata_elf_open_path (path);

  if (file != NULL ? !file->is_whole : g_access (path, R_OK) == 0)
    strata_binary_file_warn (binary, STRATA_BINARY_WARNING "debug-damaged",
                             _ ("The debug file “%s” is cut off or damaged, so names and lines may be missing."), path);
}

static StrataHeldFile *
find_debug_file (const StrataBinaryFile *binary, StrataElf *own)
{
  g_autoptr (StrataDebugLink) link = strata_debug_link_read (own);

  if (link == NULL)
    return NULL;

  g_autoptr (GPtrArray) paths = list_paths (binary, link, binary->held);
  StrataHeldFile *file = NULL;
  gboolean is_whole = FALSE;

  for (guint i = 0; file == NULL && i < paths->len; i++)
    file = open_if_same_build (link, g_ptr_array_index (paths, i), &is_whole);
  for (guint i = 0; !is_whole && i < paths->len; i++)
    warn_if_damaged (binary, g_ptr_array_index (paths, i));
  return file;
}

StrataElf *
strata_debug_file_open_shared_part (const StrataBinaryFile *binary, const StrataDebugLink *link,
                                    const StrataHeldFile *linking)
{
  g_autoptr (GPtrArray) paths = list_paths (binary, link, linking);
  StrataElf *file = NULL;

  for (guint i = 0; file == NULL && i < paths->len; i++)
    file = strata_debug_link_open (link, g_ptr_array_index (paths, i));
  return file;
}

const StrataHeldFile *
strata_debug_file_get (StrataDebugFile *self, const StrataBinaryFile *binary)
{
  g_autoptr (StrataElf) own = !self->was_sought ? strata_binary_file_read (binary, binary->held) : NULL;
  GElf_Shdr header;

  if (own != NULL && strata_elf_find_section (own, ".debug_info", &header) == NULL)
    {
      self->held = find_debug_file (binary, own);
      self->is_missing = self->held == NULL;
    }
  self->was_sought = TRUE;
  return self->held;
}

gboolean
strata_debug_file_download (StrataDebugFile *self, const StrataBinaryFile *binary, GCancellable *cancellable)
{
  strata_debug_file_get (self, binary);
  if (!self->is_missing || binary->build_id == NULL)
    return TRUE;

  g_autofree char *path = strata_debug_download (binary->build_id, cancellable);
  gboolean is_whole;

  if (path == NULL)
    return !g_cancellable_is_cancelled (cancellable);
  self->held = open_if_same_build (&(StrataDebugLink){ .build_id = binary->build_id }, path, &is_whole);
  self->is_missing = self->held == NULL;
  return TRUE;
}

void
strata_debug_file_clear (StrataDebugFile *self)
{
  g_clear_pointer (&self->held, strata_held_file_free);
}
