/* The symbols that a binary takes from the dynamic linker, and those that it offers to it. */
#include "symbols/symbol-table.h"

#define HIDDEN_VERSION 0x8000

struct _StrataDynamicSymbols
{
  GHashTable *slots;    /* the address of a slot in the global offset table → the name of its symbol */
  GHashTable *indirect; /* the same → the address of the binary's own function that chooses its value */
  GHashTable *imports;  /* names */
  GHashTable *exports;  /* the name of a function → its address */
};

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

static const StrataDynamicSymbols *
get_dynamic_symbols (StrataBinary *binary)
{
  if (binary->dynamic_symbols != NULL)
    return binary->dynamic_symbols;

  StrataDynamicSymbols *self = binary->dynamic_symbols = g_new (StrataDynamicSymbols, 1);
  StrataElf *file = strata_binary_read (binary, binary->file);
  guint indirect_type = binary->header.e_machine == EM_AARCH64 ? R_AARCH64_IRELATIVE : R_X86_64_IRELATIVE;
  *self =
      (StrataDynamicSymbols){ g_hash_table_new (NULL, NULL), g_hash_table_new (NULL, NULL),
                              g_hash_table_new (g_str_hash, g_str_equal), g_hash_table_new (g_str_hash, g_str_equal) };
  add_relocations (self, file, ".rela.plt", indirect_type);
  add_relocations (self, file, ".rela.dyn", indirect_type);
  add_symbols (self, file);
  strata_binary_keep (binary, file);
  return self;
}

void
strata_dynamic_symbols_free (StrataDynamicSymbols *self)
{
  g_hash_table_unref (self->slots);
  g_hash_table_unref (self->indirect);
  g_hash_table_unref (self->imports);
  g_hash_table_unref (self->exports);
  g_free (self);
}

/* Of strchr and its weak alias index, the first is the one that programs call. */
static const char *
find_indirect_function (StrataBinary *self, guint64 chooser)
{
  const StrataTableEntry *best = NULL;
  guint64 offset;
  guint n_entries = 0;
  const StrataTableEntry *entries =
      strata_binary_get_offset (self, chooser, &offset) ? strata_binary_find_entries (self, offset, &n_entries) : NULL;

  for (guint i = 0; i < n_entries; i++)
    if (entries[i].type == STT_GNU_IFUNC && (best == NULL || *best->name == '_' || best->binding == STB_WEAK)
        && (best == NULL || *entries[i].name != '_'))
      best = &entries[i];
  return best != NULL ? best->name : NULL;
}

const char *
strata_binary_find_import (StrataBinary *self, guint64 address)
{
  const StrataDynamicSymbols *symbols = get_dynamic_symbols (self);
  gpointer chooser = g_hash_table_lookup (symbols->indirect, GSIZE_TO_POINTER (address));

  return chooser != NULL ? find_indirect_function (self, GPOINTER_TO_SIZE (chooser))
                         : g_hash_table_lookup (symbols->slots, GSIZE_TO_POINTER (address));
}

gboolean
strata_binary_imports (StrataBinary *self, const char *function)
{
  STRATA_LOCK_BINARY (self);

  return g_hash_table_contains (get_dynamic_symbols (self)->imports, function);
}

gboolean
strata_binary_imports_prefix (StrataBinary *self, const char *prefix)
{
  GHashTableIter iter;
  gpointer name;

  for (g_hash_table_iter_init (&iter, get_dynamic_symbols (self)->imports);
       g_hash_table_iter_next (&iter, &name, NULL);)
    if (g_str_has_prefix (name, prefix))
      return TRUE;
  return FALSE;
}

gboolean
strata_binary_find_export (StrataBinary *self, const char *function, guint64 *offset)
{
  STRATA_LOCK_BINARY (self);
  gpointer address = g_hash_table_lookup (get_dynamic_symbols (self)->exports, function);

  return address != NULL && strata_binary_get_offset (self, GPOINTER_TO_SIZE (address), offset);
}
