#include "symbols/packed-symbols.h"

#include <archive.h>
#include <glib/gi18n-lib.h>

#define LARGEST_IMAGE (256 * 1024 * 1024)

/* NULL if it is damaged or too large. */
static GBytes *
decompress (const Elf_Data *packed)
{
  struct archive *archive = archive_read_new ();
  g_autoptr (GByteArray) image = g_byte_array_new ();
  struct archive_entry *entry;
  guint8 block[16384];
  la_ssize_t length = -1;

  archive_read_support_filter_xz (archive);
  archive_read_support_format_raw (archive);
  if (archive_read_open_memory (archive, packed->d_buf, packed->d_size) == ARCHIVE_OK
      && archive_read_next_header (archive, &entry) == ARCHIVE_OK)
    while ((length = archive_read_data (archive, block, sizeof block)) > 0 && image->len + length <= LARGEST_IMAGE)
      g_byte_array_append (image, block, length);
  archive_read_free (archive);
  return length == 0 ? g_byte_array_free_to_bytes (g_steal_pointer (&image)) : NULL;
}

StrataElf *
strata_packed_symbols_read (const StrataBinaryFile *binary, StrataElf *file)
{
  GElf_Shdr header;
  const Elf_Data *packed = elf_rawdata (strata_elf_find_section (file, ".gnu_debugdata", &header), NULL);

  if (packed == NULL || packed->d_buf == NULL)
    return NULL;

  g_autoptr (GBytes) image = decompress (packed);
  StrataElf *symbols = image != NULL ? strata_elf_new_from_bytes (image) : NULL;
  if (symbols == NULL || !symbols->is_whole)
    strata_binary_file_warn (binary, STRATA_BINARY_WARNING "debug-damaged",
                             _ ("The section .gnu_debugdata of “%s” is damaged or too large, so names may be missing."),
                             strata_binary_file_get_shown_path (binary));
  return symbols;
}
