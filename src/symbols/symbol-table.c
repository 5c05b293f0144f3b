#include "symbols/symbol-table.h"

#include "base/sort.h"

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
add_table (StrataBinary *self, StrataElf *file, const char *table, GArray *entries)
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
      if (!is_code (&symbol, &section, entry.name) || !strata_binary_get_offset (self, symbol.st_value, &entry.start))
        continue;
      entry.has_size = symbol.st_size > 0;
      entry.end = entry.start + (entry.has_size ? symbol.st_size : section.sh_addr + section.sh_size - symbol.st_value);
      if (entry.end > entry.start && entry.start <= G_MAXINT64)
        g_array_append_val (entries, entry);
    }
  return data != NULL;
}

/* Takes @file, which may be NULL. */
static gboolean
add_table_of_other_file (StrataBinary *self, StrataElf *file, GArray *entries)
{
  gboolean has_table = add_table (self, file, ".symtab", entries);

  strata_binary_keep (self, file);
  return has_table;
}

static GArray *
read_entries (StrataBinary *self)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (StrataTableEntry));
  StrataElf *file = strata_binary_read (self, self->file);

  add_table (self, file, ".dynsym", found);
  if (!add_table (self, file, ".symtab", found)
      && !add_table_of_other_file (self, strata_binary_read (self, strata_binary_get_debug_file (self)), found))
    add_table_of_other_file (self, strata_binary_unpack_symbols (self, file), found);
  strata_binary_keep (self, file);

  GArray *entries = g_array_sized_new (FALSE, FALSE, sizeof (StrataTableEntry), found->len + 1);
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, found->len + 1);
  for (guint i = 0; i < found->len; i++)
    order[i] = (StrataSortEntry){ (gint64) g_array_index (found, StrataTableEntry, i).start, i };
  strata_sort_entries (order, found->len);
  for (guint i = 0; i < found->len; i++)
    g_array_append_val (entries, g_array_index (found, StrataTableEntry, order[i].item));
  return entries;
}

const GArray *
strata_binary_get_entries (StrataBinary *self)
{
  if (self->entries == NULL)
    self->entries = read_entries (self);
  return self->entries;
}

const StrataTableEntry *
strata_binary_find_entries (StrataBinary *self, guint64 offset, guint *n_entries)
{
  const GArray *entries = strata_binary_get_entries (self);
  const StrataTableEntry *all = (const StrataTableEntry *) entries->data;
  gint64 start = (gint64) MIN (offset, G_MAXINT64);
  gsize first = strata_count_at_most ((const gint64 *) all, entries->len, sizeof *all, start - 1);

  *n_entries = strata_count_at_most ((const gint64 *) all, entries->len, sizeof *all, start) - first;
  return all + first;
}

GPtrArray *
strata_binary_list_symbols_at (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  GPtrArray *names = g_ptr_array_new ();
  guint n_entries;
  const StrataTableEntry *entries = strata_binary_find_entries (self, offset, &n_entries);

  for (guint i = 0; i < n_entries; i++)
    g_ptr_array_add (names, (gpointer) entries[i].name);
  return names;
}
