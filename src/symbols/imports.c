/* The symbols that a binary leaves to the dynamic linker. */
#include "symbols/binary-private.h"

static void
add_relocations (StrataBinary *self, const char *section_name)
{
  Elf *elf = self->file->elf;
  GElf_Shdr header, table_header;
  Elf_Data *data = elf_getdata (strata_elf_find_section (self->file, section_name, &header), NULL);
  Elf_Scn *table = data != NULL ? elf_getscn (elf, header.sh_link) : NULL;
  GElf_Rela relocation;
  GElf_Sym symbol;

  if (table == NULL || gelf_getshdr (table, &table_header) == NULL)
    return;
  for (int i = 0; gelf_getrela (data, i, &relocation) != NULL; i++)
    {
      int index = (int) GELF_R_SYM (relocation.r_info);
      const char *name = index > 0 && gelf_getsym (elf_getdata (table, NULL), index, &symbol) != NULL
                             ? elf_strptr (elf, table_header.sh_link, symbol.st_name)
                             : NULL;

      if (name != NULL && *name != '\0')
        g_hash_table_insert (self->imports, GSIZE_TO_POINTER (relocation.r_offset), (gpointer) name);
    }
}

const char *
strata_binary_find_import (StrataBinary *self, guint64 address)
{
  if (self->imports == NULL)
    {
      self->imports = g_hash_table_new (NULL, NULL);
      add_relocations (self, ".rela.plt");
      add_relocations (self, ".rela.dyn");
    }
  return g_hash_table_lookup (self->imports, GSIZE_TO_POINTER (address));
}

gboolean
strata_binary_imports (StrataBinary *self, const char *function)
{
  STRATA_LOCK_BINARY (self);
  GElf_Shdr header;
  Elf_Data *data = elf_getdata (strata_elf_find_section (self->file, ".dynsym", &header), NULL);
  GElf_Sym symbol;

  for (int i = 1; data != NULL && gelf_getsym (data, i, &symbol) != NULL; i++)
    if (symbol.st_shndx == SHN_UNDEF
        && g_strcmp0 (elf_strptr (self->file->elf, header.sh_link, symbol.st_name), function) == 0)
      return TRUE;
  return FALSE;
}
