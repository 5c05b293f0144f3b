#include "record/store/linked-files.h"

#include "symbols/archive-name.h"
#include "symbols/debug-link.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <unistd.h>

#define LARGEST_SYSTEM_DEBUG_FILE (1 << 20)

static StrataElf *
open_copy (const StrataArchiveFolder *folder, const char *name)
{
  g_autofree char *path = strata_archive_folder_dup_path (folder, name);

  return strata_elf_open_path (path);
}

static gboolean
is_found_by_build_id (const StrataDebugLink *link)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  strata_debug_link_add_build_id_paths (link, paths);
  for (guint i = 0; i < paths->len; i++)
    if (access (g_ptr_array_index (paths, i), R_OK) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
copy_if_meant (StrataArchiveFolder *folder, const StrataDebugLink *link, const char *path, gboolean is_system)
{
  g_autofree char *name = strata_debug_link_dup_archive_name (link);
  g_autoptr (StrataElf) file = strata_elf_open_path (path);
  struct stat status;

  if (file == NULL || !file->is_whole || fstat (file->fd, &status) != 0)
    return FALSE;
  if (is_system && g_str_has_prefix (path, STRATA_SYSTEM_DEBUG_DIR "/") && status.st_size > LARGEST_SYSTEM_DEBUG_FILE
      && is_found_by_build_id (link))
    return FALSE;
  return strata_debug_link_matches (link, file) && strata_archive_folder_copy (folder, file->fd, &status, path, name);
}

/* Returns the path of the file that it copied, or NULL. */
static char *
copy_link_target (StrataArchiveFolder *folder, const StrataDebugLink *link, const char *linking_path,
                  gboolean is_system)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  if (link != NULL)
    strata_debug_link_add_named_paths (link, linking_path, paths);
  for (guint i = 0; i < paths->len; i++)
    if (copy_if_meant (folder, link, g_ptr_array_index (paths, i), is_system))
      return g_ptr_array_steal_index (paths, i);
  return NULL;
}

static void
copy_separate_file (StrataArchiveFolder *folder, StrataArchivedFile *file, gboolean is_system)
{
  g_autoptr (StrataElf) binary = open_copy (folder, file->name);
  GElf_Shdr header;

  if (binary == NULL || strata_elf_find_section (binary, ".debug_info", &header) != NULL)
    return;

  g_autoptr (StrataDebugLink) link = strata_debug_link_read (binary);
  char *path = copy_link_target (folder, link, file->path, is_system);

  if (path != NULL)
    {
      g_free (file->path);
      g_free (file->name);
      *file = (StrataArchivedFile){ path, strata_debug_link_dup_archive_name (link) };
    }
}

void
strata_linked_files_copy_debug_files (StrataArchiveFolder *folder, StrataArchivedFile *file, gboolean is_system)
{
  copy_separate_file (folder, file, is_system);

  g_autoptr (StrataElf) linking = open_copy (folder, file->name);
  g_autoptr (StrataDebugLink) link = strata_debug_link_read_shared_part (linking);

  g_free (copy_link_target (folder, link, file->path, is_system));
}

static const char *
get_text (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr (die, name, &attribute));
}

static void
copy_sources (StrataArchiveFolder *folder, Dwarf_Die *unit, GHashTable *seen)
{
  const char *const *folders;
  size_t n_files, n_folders;
  Dwarf_Files *files;

  if (dwarf_getsrcfiles (unit, &files, &n_files) != 0 || dwarf_getsrcdirs (files, &folders, &n_folders) != 0)
    return;
  for (size_t i = 0; i < n_files; i++)
    {
      const char *listed = dwarf_filesrc (files, i, NULL, NULL);

      if (listed == NULL)
        continue;

      char *path =
          listed[0] == '/' || folders[0] == NULL ? g_strdup (listed) : g_build_filename (folders[0], listed, NULL);
      if (g_hash_table_add (seen, path) && !g_str_has_prefix (path, "/usr/"))
        {
          g_autofree char *name = strata_archive_name (path);

          strata_archive_folder_copy_path (folder, path, name);
        }
    }
}

/* libdw looks for a split unit by its name from the folder of the file that names it, and checks its id. It cannot be
 * told another place, so a unit whose name leads out of the archive is left out. */
static void
copy_split_unit (StrataArchiveFolder *folder, const StrataArchivedFile *file, Dwarf_Die *skeleton)
{
  const char *name = get_text (skeleton, DW_AT_dwo_name), *compiled_in = get_text (skeleton, DW_AT_comp_dir);
  g_autofree char *own_folder = g_path_get_dirname (file->path);

  if (name == NULL)
    name = get_text (skeleton, DW_AT_GNU_dwo_name);
  if (name == NULL || g_path_is_absolute (name) || strstr (name, "../") != NULL || !g_str_has_suffix (name, ".dwo"))
    return;

  g_autofree char *build_folder = g_canonicalize_filename (compiled_in != NULL ? compiled_in : ".", own_folder);
  g_autofree char *as_built = g_build_filename (build_folder, name, NULL);
  g_autofree char *beside = g_build_filename (own_folder, name, NULL);

  strata_archive_folder_copy_path (folder, as_built, name);
  strata_archive_folder_copy_path (folder, beside, name);
}

/* Since 0.191, libdw also reads a package of split units beside the file that names them. */
static void
copy_package (StrataArchiveFolder *folder, const StrataArchivedFile *file)
{
  g_autofree char *path = g_strconcat (file->path, ".dwp", NULL);
  g_autofree char *name = g_strconcat (file->name, ".dwp", NULL);

  strata_archive_folder_copy_path (folder, path, name);
}

void
strata_linked_files_copy_units (StrataArchiveFolder *folder, const StrataArchivedFile *file, gboolean with_sources)
{
  g_autoptr (StrataElf) copy = open_copy (folder, file->name);
  GElf_Shdr header;

  /* Split units keep their addresses in this section. */
  if (copy == NULL || (!with_sources && strata_elf_find_section (copy, ".debug_addr", &header) == NULL))
    return;

  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (StrataDebugLink) link = strata_debug_link_read_shared_part (copy);
  g_autofree char *shared_name = link != NULL ? strata_debug_link_dup_archive_name (link) : NULL;
  g_autoptr (StrataElf) shared = shared_name != NULL ? open_copy (folder, shared_name) : NULL;
  Dwarf *dwarf = dwarf_begin_elf (copy->elf, DWARF_C_READ, NULL);
  Dwarf *shared_dwarf = shared != NULL ? dwarf_begin_elf (shared->elf, DWARF_C_READ, NULL) : NULL;
  Dwarf_Die die;

  if (dwarf != NULL && shared_dwarf != NULL)
    dwarf_setalt (dwarf, shared_dwarf);
  for (Dwarf_CU *unit = NULL; dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
    if (die.addr != NULL)
      {
        copy_split_unit (folder, file, &die);
        if (with_sources)
          copy_sources (folder, &die, seen);
      }
  copy_package (folder, file);
  dwarf_end (dwarf);
  dwarf_end (shared_dwarf);
}
