#include "symbols/elf-file.h"

#include "base/input.h"

#include <elfutils/libdwelf.h>
#include <unistd.h>

static gpointer
start_libelf (gpointer unused)
{
  elf_version (EV_CURRENT);
  return NULL;
}

static gboolean
lies_within (guint64 offset, guint64 length, guint64 size)
{
  return length == 0 || (offset <= size && length <= size - offset);
}

/* Checks that the file is not cut off. libelf gives no error for that, and just finds no sections. */
static gboolean
is_whole (Elf *elf, const GElf_Ehdr *file, guint64 size)
{
  GElf_Shdr header;
  GElf_Phdr segment;

  if (!lies_within (file->e_shoff, (guint64) file->e_shnum * file->e_shentsize, size))
    return FALSE;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) == NULL
        || (header.sh_type != SHT_NOBITS && !lies_within (header.sh_offset, header.sh_size, size)))
      return FALSE;
  /* Segments are checked only in a file without sections, since a debug file lists the segments of its binary without
   * having their bytes. */
  for (int i = 0; file->e_shoff == 0 && i < file->e_phnum; i++)
    if (gelf_getphdr (elf, i, &segment) == NULL || !lies_within (segment.p_offset, segment.p_filesz, size))
      return FALSE;
  return TRUE;
}

/* Takes over either @fd or @image. */
static StrataElf *
elf_new (int fd, GBytes *image, guint64 size)
{
  static GOnce once = G_ONCE_INIT;
  g_autoptr (StrataElf) self = g_new0 (StrataElf, 1);
  GElf_Ehdr header;

  g_assert ((fd >= 0) != (image != NULL));
  g_once (&once, start_libelf, NULL);
  self->fd = fd;
  self->image = image;
  self->elf =
      image != NULL ? elf_memory ((char *) g_bytes_get_data (image, NULL), size) : elf_begin (fd, ELF_C_READ, NULL);
  if (self->elf == NULL || gelf_getehdr (self->elf, &header) == NULL)
    return NULL;
  self->is_whole = is_whole (self->elf, &header, size);
  return g_steal_pointer (&self);
}

StrataElf *
strata_elf_open (const StrataHeldFile *file)
{
  int fd = strata_held_file_open (file);

  return fd >= 0 ? elf_new (fd, NULL, strata_held_file_get_size (file)) : NULL;
}

StrataElf *
strata_elf_open_path (const char *path)
{
  guint64 size;
  int fd = strata_input_open (path, &size, NULL);

  return fd >= 0 ? elf_new (fd, NULL, size) : NULL;
}

StrataElf *
strata_elf_new_from_bytes (GBytes *image)
{
  return elf_new (-1, g_bytes_ref (image), g_bytes_get_size (image));
}

void
strata_elf_stop_reading (StrataElf *self)
{
  if (self->fd < 0)
    return;
  elf_cntl (self->elf, ELF_C_FDDONE);
  close (self->fd);
  self->fd = -1;
}

void
strata_elf_free (StrataElf *self)
{
  strata_elf_stop_reading (self);
  elf_end (self->elf);
  g_clear_pointer (&self->image, g_bytes_unref);
  g_free (self);
}

char *
strata_elf_dup_build_id (StrataElf *self)
{
  const void *bytes;
  gssize length = dwelf_elf_gnu_build_id (self->elf, &bytes);

  return length > 0 ? strata_elf_format_build_id (bytes, length) : NULL;
}

char *
strata_elf_format_build_id (const void *bytes, gsize length)
{
  GString *hex = g_string_new (NULL);

  for (gsize i = 0; i < length; i++)
    g_string_append_printf (hex, "%02x", ((const guint8 *) bytes)[i]);
  return g_string_free (hex, FALSE);
}

Elf_Scn *
strata_elf_find_section (StrataElf *self, const char *name, GElf_Shdr *header)
{
  size_t names;

  if (self == NULL || elf_getshdrstrndx (self->elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS
        && g_strcmp0 (elf_strptr (self->elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}
