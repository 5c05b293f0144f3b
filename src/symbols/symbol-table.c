#include "symbols/symbol-table.h"

#include "base/sort.h"
#include "symbols/packed-symbols.h"

static gboolean
is_code (const GElf_Sym *symbol, const GElf_Shdr *section, const char *name)
{
  guint type = GELF_ST_TYPE (symbol->st_info);

  if (name == NULL || *name == '\0' || symbol->st_shndx == SHN_UNDEF)
    return FALSE;
  /* On Arm, $x and $d mark where code and data begin. */
  return type == STT_FUNC || type == STT_GNU_IFUNC
         || (type == STT_NOTYPE && (section->sh_flags & SHF_EXECINSTR) && *name != '$');
}

/* Returns whether the file has that table. */
static gboolean
add_table (const StrataBinaryFile *binary, StrataElf *file, const char *table, GArray *entries)
{
  GElf_Shdr header;
  Elf_Data *data = elf_getdata (strata_elf_find_section (file, table, &header), NULL);
  GElf_Sym symbol;
  guint32 source = 1;

  for (int i = 0; data != NULL && gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      guint binding = GELF_ST_BIND (symbol.st_info), type = GELF_ST_TYPE (symbol.st_info);
      StrataTableEntry entry = { .order = entries->len, binding == STB_LOCAL ? source : 0, binding, type };
      GElf_Shdr section = { 0 };

      source += type == STT_FILE;
      if (type == STT_OBJECT)
        continue;
      if (type == STT_NOTYPE || symbol.st_size == 0)
        gelf_getshdr (elf_getscn (file->elf, symbol.st_shndx), &section);
      entry.name = elf_strptr (file->elf, header.sh_link, symbol.st_name);
      if (!is_code (&symbol, &section, entry.name)
          || !strata_binary_file_get_offset (binary, symbol.st_value, &entry.start))
        continue;
      entry.has_size = symbol.st_size > 0;
      entry.end = entry.start + (entry.has_size ? symbol.st_size : section.sh_addr + section.sh_size - symbol.st_value);
      if (entry.end > entry.start && entry.start <= G_MAXINT64)
        g_array_append_val (entries, entry);
    }
  return data != NULL;
}

/* Takes @file, which may be NULL. The names point into it, so it is kept without its descriptor. */
static void
keep_file (StrataSymbolTable *self, StrataElf *file)
{
  if (file == NULL)
    return;
  strata_elf_stop_reading (file);
  g_ptr_array_add (self->files, file);
}

/* Takes @file, which may be NULL. */
static gboolean
add_table_of_other_file (StrataSymbolTable *self, const StrataBinaryFile *binary, StrataElf *file, GArray *entries)
{
  gboolean has_table = add_table (binary, file, ".symtab", entries);

  keep_file (self, file);
  return has_table;
}

StrataSymbolTable *
strata_symbol_table_read (const StrataBinaryFile *binary, StrataDebugFile *debug_file)
{
  StrataSymbolTable *self = g_new (StrataSymbolTable, 1);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (StrataTableEntry));
  StrataElf *file = strata_binary_file_read (binary, binary->held);

  self->files = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_elf_free);
  add_table (binary, file, ".dynsym", found);
  if (!add_table (binary, file, ".symtab", found)
      && !add_table_of_other_file (self, binary,
                                   strata_binary_file_read (binary, strata_debug_file_get (debug_file, binary)), found))
    add_table_of_other_file (self, binary, strata_packed_symbols_read (binary, file), found);
  keep_file (self, file);

  GArray *entries = g_array_sized_new (FALSE, FALSE, sizeof (StrataTableEntry), found->len + 1);
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, found->len + 1);
  for (guint i = 0; i < found->len; i++)
    order[i] = (StrataSortEntry){ (gint64) g_array_index (found, StrataTableEntry, i).start, i };
  strata_sort_entries (order, found->len);
  for (guint i = 0; i < found->len; i++)
    g_array_append_val (entries, g_array_index (found, StrataTableEntry, order[i].item));
  self->entries = entries;
  return self;
}

void
strata_symbol_table_free (StrataSymbolTable *self)
{
  g_array_unref (self->entries);
  g_ptr_array_unref (self->files);
  g_free (self);
}

const StrataTableEntry *
strata_symbol_table_find (const StrataSymbolTable *self, guint64 offset, guint *n_entries)
{
  G_STATIC_ASSERT (G_STRUCT_OFFSET (StrataTableEntry, start) == 0);
  const GArray *entries = self->entries;
  const StrataTableEntry *all = (const StrataTableEntry *) entries->data;
  gint64 start = (gint64) MIN (offset, G_MAXINT64);
  gsize first = strata_count_at_most ((const gint64 *) all, entries->len, sizeof *all, start - 1);

  *n_entries = strata_count_at_most ((const gint64 *) all, entries->len, sizeof *all, start) - first;
  return all + first;
}
