#include "symbols/dynamic-symbols.h"

#define HIDDEN_VERSION 0x8000

static void
add_relocations (StrataDynamicSymbols *self, StrataElf *file, const char *section_name, guint indirect_type)
{
  GElf_Shdr header, table_header = { 0 };
  Elf_Data *data = elf_getdata (strata_elf_find_section (file, section_name, &header), NULL);
  Elf_Scn *table = data != NULL ? elf_getscn (file->elf, header.sh_link) : NULL;
  GElf_Rela relocation;
  GElf_Sym symbol;

  if (table == NULL || gelf_getshdr (table, &table_header) == NULL)
    return;
  for (int i = 0; gelf_getrela (data, i, &relocation) != NULL; i++)
    {
      int index = (int) GELF_R_SYM (relocation.r_info);
      const char *name = index > 0 && gelf_getsym (elf_getdata (table, NULL), index, &symbol) != NULL
                             ? elf_strptr (file->elf, table_header.sh_link, symbol.st_name)
                             : NULL;

      if (name != NULL && *name != '\0')
        g_hash_table_insert (self->slots, GSIZE_TO_POINTER (relocation.r_offset), (gpointer) name);
      else if (GELF_R_TYPE (relocation.r_info) == indirect_type)
        g_hash_table_insert (self->indirect, GSIZE_TO_POINTER (relocation.r_offset),
                             GSIZE_TO_POINTER (relocation.r_addend));
    }
}

static void
add_symbols (StrataDynamicSymbols *self, StrataElf *file)
{
  GElf_Shdr header;
  Elf_Data *versions = elf_getdata (strata_elf_find_section (file, ".gnu.version", &header), NULL);
  Elf_Data *data = elf_getdata (strata_elf_find_section (file, ".dynsym", &header), NULL);
  GElf_Sym symbol;

  for (int i = 1; data != NULL && gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      char *name = elf_strptr (file->elf, header.sh_link, symbol.st_name);
      GElf_Versym version = 0;

      gelf_getversym (versions, i, &version);
      if (name == NULL)
        continue;
      if (symbol.st_shndx == SHN_UNDEF)
        g_hash_table_add (self->imports, name);
      else if (GELF_ST_TYPE (symbol.st_info) == STT_FUNC
               && !((version & HIDDEN_VERSION) && g_hash_table_contains (self->exports, name)))
        g_hash_table_insert (self->exports, name, GSIZE_TO_POINTER (symbol.st_value));
    }
}

StrataDynamicSymbols *
strata_dynamic_symbols_read (const StrataBinaryFile *binary)
{
  StrataDynamicSymbols *self = g_new (StrataDynamicSymbols, 1);
  StrataElf *file = strata_binary_file_read (binary, binary->held);
  guint indirect_type = binary->header.e_machine == EM_AARCH64 ? R_AARCH64_IRELATIVE : R_X86_64_IRELATIVE;
  *self =
      (StrataDynamicSymbols){ g_hash_table_new (NULL, NULL), g_hash_table_new (NULL, NULL),
                              g_hash_table_new (g_str_hash, g_str_equal), g_hash_table_new (g_str_hash, g_str_equal) };
  add_relocations (self, file, ".rela.plt", indirect_type);
  add_relocations (self, file, ".rela.dyn", indirect_type);
  add_symbols (self, file);
  if (file != NULL)
    strata_elf_stop_reading (file);
  self->file = file;
  return self;
}

void
strata_dynamic_symbols_free (StrataDynamicSymbols *self)
{
  g_hash_table_unref (self->slots);
  g_hash_table_unref (self->indirect);
  g_hash_table_unref (self->imports);
  g_hash_table_unref (self->exports);
  g_clear_pointer (&self->file, strata_elf_free);
  g_free (self);
}

gboolean
strata_dynamic_symbols_import_prefix (const StrataDynamicSymbols *self, const char *prefix)
{
  GHashTableIter iter;
  gpointer name;

  for (g_hash_table_iter_init (&iter, self->imports); g_hash_table_iter_next (&iter, &name, NULL);)
    if (g_str_has_prefix (name, prefix))
      return TRUE;
  return FALSE;
}
