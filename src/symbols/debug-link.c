#include "symbols/debug-link.h"

#include "base/input.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>

StrataDebugLink *
strata_debug_link_read (StrataElf *binary)
{
  StrataDebugLink link = { .build_id = strata_elf_dup_build_id (binary) };

  link.name = g_strdup (dwelf_elf_gnu_debuglink (binary->elf, &link.checksum));
  return link.name != NULL || link.build_id != NULL ? g_memdup2 (&link, sizeof link) : NULL;
}

/* The section is a name and then a build id. libdw would read all the DWARF before it told them. */
StrataDebugLink *
strata_debug_link_read_shared_part (StrataElf *file)
{
  GElf_Shdr header;
  const Elf_Data *data = elf_rawdata (strata_elf_find_section (file, ".gnu_debugaltlink", &header), NULL);
  const char *name = data != NULL ? data->d_buf : NULL;
  gsize id_start = name != NULL ? strnlen (name, data->d_size) + 1 : 0;

  if (name == NULL || id_start >= data->d_size)
    return NULL;

  StrataDebugLink link = { .name = g_strdup (name),
                           .build_id = strata_elf_format_build_id (name + id_start, data->d_size - id_start),
                           .is_shared_part = TRUE };
  return g_memdup2 (&link, sizeof link);
}

void
strata_debug_link_free (StrataDebugLink *self)
{
  g_free (self->name);
  g_free (self->build_id);
  g_free (self);
}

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

gboolean
strata_debug_link_matches (const StrataDebugLink *self, StrataElf *file)
{
  GElf_Shdr header;

  /* A stripped binary has the build id of its debug file. */
  if (!self->is_shared_part && !strata_elf_find_section (file, ".symtab", &header)
      && !strata_elf_find_section (file, ".debug_info", &header))
    return FALSE;

  g_autofree char *build_id = strata_elf_dup_build_id (file);
  return self->build_id != NULL ? g_strcmp0 (build_id, self->build_id) == 0 : compute_checksum (file) == self->checksum;
}

StrataElf *
strata_debug_link_open (const StrataDebugLink *self, const char *path)
{
  g_autoptr (StrataElf) file = strata_elf_open_path (path);

  return file != NULL && file->is_whole && strata_debug_link_matches (self, file) ? g_steal_pointer (&file) : NULL;
}

char *
strata_debug_link_dup_archive_name (const StrataDebugLink *self)
{
  if (self->build_id != NULL)
    return g_strdup_printf ("%.128s.debug", self->build_id);
  return g_strdup_printf ("crc-%08x.debug", self->checksum);
}

void
strata_debug_link_add_build_id_paths (const StrataDebugLink *self, GPtrArray *paths)
{
  const char *listed = g_getenv ("STRATA_DEBUG_DIRS");
  g_auto (GStrv) folders = g_strsplit (listed != NULL ? listed : STRATA_SYSTEM_DEBUG_DIR, G_SEARCHPATH_SEPARATOR_S, -1);

  for (char **folder = folders; self->build_id != NULL && *folder != NULL; folder++)
    g_ptr_array_add (paths,
                     g_strdup_printf ("%s/.build-id/%.2s/%s.debug", *folder, self->build_id, self->build_id + 2));
}

void
strata_debug_link_add_named_paths (const StrataDebugLink *self, const char *linking_path, GPtrArray *paths)
{
  /* dwz counts from where the file really is, and those in .build-id are often symbolic links. */
  g_autofree char *resolved = self->is_shared_part ? realpath (linking_path, NULL) : NULL;
  g_autofree char *folder = g_path_get_dirname (resolved != NULL ? resolved : linking_path);

  if (self->name == NULL)
    return;
  if (self->is_shared_part && g_path_is_absolute (self->name))
    g_ptr_array_add (paths, g_strdup (self->name));
  else
    g_ptr_array_add (paths, g_build_filename (folder, self->name, NULL));
  if (self->is_shared_part)
    return;
  g_ptr_array_add (paths, g_build_filename (folder, ".debug", self->name, NULL));
  g_ptr_array_add (paths, g_build_filename (STRATA_SYSTEM_DEBUG_DIR, folder, self->name, NULL));
}
