#include "symbols/eh-frame.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#define FORMAT_BITS 0x0f
#define BASE_BITS 0x70

/* 0 for the encodings of variable length, which no linker uses here. */
static gsize
get_encoded_size (const guint8 *identity, guint8 encoding)
{
  switch (encoding & FORMAT_BITS & ~DW_EH_PE_signed)
    {
    case DW_EH_PE_absptr:
      return identity[EI_CLASS] == ELFCLASS32 ? 4 : 8;
    case DW_EH_PE_udata4:
      return 4;
    case DW_EH_PE_udata8:
      return 8;
    default:
      return 0;
    }
}

static guint64
read_encoded (const guint8 *identity, const guint8 *bytes, guint8 encoding)
{
  gsize size = get_encoded_size (identity, encoding);
  gboolean big_endian = identity[EI_DATA] == ELFDATA2MSB;
  guint64 value = 0;

  for (gsize i = 0; i < size; i++)
    value = value << 8 | bytes[big_endian ? i : size - 1 - i];
  return size == 4 && (encoding & DW_EH_PE_signed) ? (guint64) (gint32) value : value;
}

/* How the entries that refer to @cie write their addresses. */
static guint8
get_address_encoding (const guint8 *identity, const Dwarf_CIE *cie)
{
  gsize position = 0;

  for (const char *letter = cie->augmentation; *letter != '\0' && position < cie->augmentation_data_size; letter++)
    if (*letter == 'R')
      return cie->augmentation_data[position];
    else if (*letter == 'P')
      position += 1 + get_encoded_size (identity, cie->augmentation_data[position]);
    else if (*letter == 'L')
      position++;
  return DW_EH_PE_absptr;
}

static void
add_entry (const guint8 *identity, const Dwarf_FDE *fde, guint64 entry_address, guint8 encoding, GArray *functions)
{
  gsize size = get_encoded_size (identity, encoding);

  if (size == 0 || fde->end - fde->start < (gssize) (2 * size))
    return;

  guint64 base = (encoding & BASE_BITS) == DW_EH_PE_pcrel ? entry_address : 0;
  StrataAddressRange function = { base + read_encoded (identity, fde->start, encoding),
                                  read_encoded (identity, fde->start + size, encoding) };

  if (function.start + function.size > function.start)
    g_array_append_val (functions, function);
}

GArray *
strata_eh_frame_read (StrataElf *file)
{
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (StrataAddressRange));
  g_autoptr (GHashTable) encodings = g_hash_table_new (NULL, NULL);
  GElf_Shdr header;
  Elf_Data *data = elf_rawdata (strata_elf_find_section (file, ".eh_frame", &header), NULL);
  Dwarf_CFI_Entry entry;

  if (data == NULL || data->d_buf == NULL)
    return functions;

  const guint8 *identity = (const guint8 *) elf_getident (file->elf, NULL);
  for (Dwarf_Off at = 0, next; dwarf_next_cfi (identity, data, true, at, &next, &entry) == 0; at = next)
    if (dwarf_cfi_cie_p (&entry))
      g_hash_table_insert (encodings, GSIZE_TO_POINTER (at),
                           GUINT_TO_POINTER (get_address_encoding (identity, &entry.cie)));
    else
      add_entry (identity, &entry.fde, header.sh_addr + (entry.fde.start - (const guint8 *) data->d_buf),
                 GPOINTER_TO_UINT (g_hash_table_lookup (encodings, GSIZE_TO_POINTER (entry.fde.CIE_pointer))),
                 functions);
  return functions;
}
