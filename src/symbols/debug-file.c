#include "symbols/debug-file.h"

#include "base/input.h"
#include "symbols/archive-name.h"
#include "symbols/debug-download.h"

#include <elfutils/libdwelf.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

/* The CRC-32 that a debug link carries. */
static guint32
compute_checksum (const StrataElf *file)
{
  guint32 table[256], crc = G_MAXUINT32;
  guint8 block[16384];
  gsize length;

  for (guint32 byte = 0; byte < G_N_ELEMENTS (table); byte++)
    {
      table[byte] = byte;
      for (guint bit = 0; bit < 8; bit++)
        table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
    }
  for (guint64 offset = 0; (length = strata_input_read (file->fd, offset, block, sizeof block)) > 0; offset += length)
    for (gsize i = 0; i < length; i++)
      crc = crc >> 8 ^ table[(crc ^ block[i]) & 0xff];
  return ~crc;
}

/* A file from another build would give wrong names and lines. */
static StrataHeldFile *
open_if_same_build (const StrataBinaryFile *binary, const char *path, guint32 checksum, gboolean *is_whole)
{
  g_autoptr (StrataHeldFile) held = strata_held_file_new (path, NULL);
  g_autoptr (StrataElf) file = held != NULL ? strata_elf_open (held) : NULL;
  GElf_Shdr header;

  if (file == NULL
      || (!strata_elf_find_section (file, ".symtab", &header)
          && !strata_elf_find_section (file, ".debug_info", &header)))
    return NULL;

  g_autofree char *build_id = strata_elf_dup_build_id (file);
  gboolean same =
      binary->build_id != NULL ? g_strcmp0 (build_id, binary->build_id) == 0 : compute_checksum (file) == checksum;
  *is_whole = same && file->is_whole;
  return same ? g_steal_pointer (&held) : NULL;
}

static void
add_build_id_paths (const StrataBinaryFile *binary, GPtrArray *paths)
{
  const char *listed = g_getenv ("STRATA_DEBUG_DIRS");
  g_auto (GStrv) folders = g_strsplit (listed != NULL ? listed : SYSTEM_DEBUG_DIR, G_SEARCHPATH_SEPARATOR_S, -1);

  for (char **folder = folders; *folder != NULL; folder++)
    g_ptr_array_add (paths,
                     g_strdup_printf ("%s/.build-id/%.2s/%s.debug", *folder, binary->build_id, binary->build_id + 2));
}

static void
add_link_paths (const StrataBinaryFile *binary, const char *binary_path, const char *link, GPtrArray *paths)
{
  g_autofree char *folder = g_path_get_dirname (binary_path);
  g_autofree char *beside = g_build_filename (folder, link, NULL);
  g_autofree char *archived = strata_archive_name (beside);

  if (binary->archive != NULL)
    g_ptr_array_add (paths, g_build_filename (binary->archive, archived, NULL));
  if (binary->archive_only)
    return;
  g_ptr_array_add (paths, g_steal_pointer (&beside));
  g_ptr_array_add (paths, g_build_filename (folder, ".debug", link, NULL));
  g_ptr_array_add (paths, g_build_filename (SYSTEM_DEBUG_DIR, folder, link, NULL));
}

static void
warn_if_damaged (const StrataBinaryFile *binary, const char *path)
{
  g_autoptr (StrataHeldFile) held = strata_held_file_new (path, NULL);
  g_autoptr (StrataElf) file = held != NULL ? strata_elf_open (held) : NULL;

  if (file != NULL ? !file->is_whole : g_access (path, R_OK) == 0)
    strata_binary_file_warn (binary, STRATA_BINARY_WARNING "debug-damaged",
                             _ ("The debug file “%s” is cut off or damaged, so names and lines may be missing."), path);
}

static StrataHeldFile *
find_debug_file (const StrataBinaryFile *binary, StrataElf *own)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  GElf_Word checksum = 0;
  const char *link = dwelf_elf_gnu_debuglink (own->elf, &checksum);
  StrataHeldFile *file = NULL;
  gboolean is_whole = FALSE;

  if (binary->build_id != NULL && !binary->archive_only)
    add_build_id_paths (binary, paths);
  if (link != NULL && binary->recorded_path != NULL)
    add_link_paths (binary, binary->recorded_path, link, paths);
  if (link != NULL)
    add_link_paths (binary, strata_held_file_get_path (binary->held), link, paths);
  for (guint i = 0; file == NULL && i < paths->len; i++)
    file = open_if_same_build (binary, g_ptr_array_index (paths, i), checksum, &is_whole);
  for (guint i = 0; !is_whole && i < paths->len; i++)
    warn_if_damaged (binary, g_ptr_array_index (paths, i));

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
  self->held = open_if_same_build (binary, path, 0, &is_whole);
  self->is_missing = self->held == NULL;
  return TRUE;
}

void
strata_debug_file_clear (StrataDebugFile *self)
{
  g_clear_pointer (&self->held, strata_held_file_free);
}
