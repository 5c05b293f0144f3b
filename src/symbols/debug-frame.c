#include "symbols/debug-frame.h"

/* libdw reads and unpacks every section of DWARF that a file has. So it gets a file with just one, which starts so. */
typedef struct
{
  Elf64_Ehdr header;
  Elf64_Shdr sections[3];
  char names[16];
} ImageStart;

static GBytes *
copy_section (StrataElf *file, const char *name)
{
  GElf_Shdr section;
  const Elf_Data *data = elf_rawdata (strata_elf_find_section (file, name, &section), NULL);
  ImageStart start = { 0 };

  if (data == NULL || data->d_buf == NULL || gelf_getehdr (file->elf, &start.header) == NULL)
    return NULL;
  start.header.e_phoff = start.header.e_phnum = 0;
  start.header.e_shoff = offsetof (ImageStart, sections);
  start.header.e_shentsize = sizeof section;
  start.header.e_shnum = G_N_ELEMENTS (start.sections);
  start.header.e_shstrndx = 1;
  start.sections[1] =
      (Elf64_Shdr){ .sh_type = SHT_STRTAB, .sh_offset = offsetof (ImageStart, names), .sh_size = sizeof start.names };
  start.sections[2] = (Elf64_Shdr){ .sh_name = 1,
                                    .sh_type = SHT_PROGBITS,
                                    .sh_flags = section.sh_flags & SHF_COMPRESSED,
                                    .sh_offset = sizeof start,
                                    .sh_size = data->d_size,
                                    .sh_addralign = 1 };
  g_strlcpy (start.names + 1, name, sizeof start.names - 1);

  char *image = g_malloc (sizeof start + data->d_size);
  memcpy (image, &start, sizeof start);
  memcpy (image + sizeof start, data->d_buf, data->d_size);
  return g_bytes_new_take (image, sizeof start + data->d_size);
}

void
strata_debug_frame_init (StrataDebugFrame *self, StrataElf *file)
{
  g_autoptr (GBytes) bytes = copy_section (file, ".debug_frame");

  if (bytes == NULL)
    bytes = copy_section (file, ".zdebug_frame");
  self->image = bytes != NULL ? strata_elf_new_from_bytes (bytes) : NULL;
  self->dwarf = self->image != NULL ? dwarf_begin_elf (self->image->elf, DWARF_C_READ, NULL) : NULL;
  self->cfi = self->dwarf != NULL ? dwarf_getcfi (self->dwarf) : NULL;
}

void
strata_debug_frame_clear (StrataDebugFrame *self)
{
  g_clear_pointer (&self->dwarf, dwarf_end);
  g_clear_pointer (&self->image, strata_elf_free);
}
