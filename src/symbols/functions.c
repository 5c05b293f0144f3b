/* Divides a binary's code into functions: by its symbols, and between those by its unwind information. */
#include "profile/sort.h"
#include "symbols/binary-private.h"
#include "symbols/demangle.h"

/* A symbol without a size reaches to the next one, but not beyond its section. */
static guint64
get_size (Elf *elf, const GElf_Sym *symbol)
{
  GElf_Shdr section;

  if (symbol->st_size > 0 || gelf_getshdr (elf_getscn (elf, symbol->st_shndx), &section) == NULL)
    return symbol->st_size;
  return section.sh_addr + section.sh_size - symbol->st_value;
}

static gboolean
add_symbol_table (StrataBinary *self, StrataElf *file, const char *name, GArray *symbols)
{
  GElf_Shdr header;
  Elf_Data *data = file != NULL ? elf_getdata (strata_elf_find_section (file, name, &header), NULL) : NULL;
  GElf_Sym entry;

  for (int i = 0; data != NULL && gelf_getsym (data, i, &entry) != NULL; i++)
    {
      StrataSymbol symbol = { 0 };

      if (GELF_ST_TYPE (entry.st_info) != STT_FUNC || entry.st_shndx == SHN_UNDEF
          || !strata_binary_get_offset (self, entry.st_value, &symbol.start))
        continue;
      symbol.end = symbol.start + get_size (file->elf, &entry);
      symbol.name = elf_strptr (file->elf, header.sh_link, entry.st_name);
      if (symbol.name != NULL && *symbol.name != '\0' && symbol.end > symbol.start)
        g_array_append_val (symbols, symbol);
    }
  return data != NULL;
}

static void
add_stubs (StrataBinary *self, GArray *symbols)
{
  static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got" };

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GElf_Shdr header;

      if (strata_elf_find_section (self->file, sections[i], &header) != NULL && header.sh_size > 0)
        g_array_append_vals (symbols,
                             &(StrataSymbol){ header.sh_offset, header.sh_offset + header.sh_size, "@plt", TRUE }, 1);
    }
}

/* Of several names for one function the shortest is usually the public one. */
static gboolean
is_better_name (const char *name, const char *other)
{
  if (name == NULL || other == NULL)
    return FALSE;
  return strlen (name) != strlen (other) ? strlen (name) < strlen (other) : strcmp (name, other) < 0;
}

/* Takes @found, and returns one symbol for each start, in order and without overlap. */
static GArray *
put_in_order (GArray *found)
{
  GArray *symbols = g_array_sized_new (FALSE, FALSE, sizeof (StrataSymbol), found->len);
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, found->len + 1);

  for (guint i = 0; i < found->len; i++)
    order[i] = (StrataSortEntry){ (gint64) g_array_index (found, StrataSymbol, i).start, i };
  strata_sort_entries (order, found->len);

  for (guint i = 0; i < found->len; i++)
    {
      const StrataSymbol *symbol = &g_array_index (found, StrataSymbol, order[i].item);
      StrataSymbol *last = symbols->len > 0 ? &g_array_index (symbols, StrataSymbol, symbols->len - 1) : NULL;

      if (last != NULL && last->start == symbol->start)
        {
          last->end = MAX (last->end, symbol->end);
          last->name = is_better_name (symbol->name, last->name) ? symbol->name : last->name;
          continue;
        }
      if (last != NULL)
        last->end = MIN (last->end, symbol->start);
      g_array_append_vals (symbols, symbol, 1);
    }
  g_array_unref (found);
  return symbols;
}

static GArray *
read_symbols (StrataBinary *self)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (StrataSymbol));

  add_stubs (self, found);
  add_symbol_table (self, self->file, ".dynsym", found);
  if (!add_symbol_table (self, self->file, ".symtab", found))
    add_symbol_table (self, strata_binary_get_debug_file (self), ".symtab", found);
  return put_in_order (found);
}

/* The symbol that covers @offset. If there is none, returns NULL and narrows @gap to exclude the neighbours. */
static const StrataSymbol *
look_up (const GArray *symbols, guint64 offset, StrataSymbol *gap)
{
  const StrataSymbol *all = (const StrataSymbol *) symbols->data;
  gsize n_before =
      strata_count_at_most ((const gint64 *) all, symbols->len, sizeof *all, (gint64) MIN (offset, G_MAXINT64));

  if (n_before > 0 && offset < all[n_before - 1].end)
    return &all[n_before - 1];
  if (n_before > 0)
    gap->start = MAX (gap->start, all[n_before - 1].end);
  if (n_before < symbols->len)
    gap->end = MIN (gap->end, all[n_before].start);
  return NULL;
}

static const StrataSymbol *
look_up_symbol (StrataBinary *self, guint64 offset, StrataSymbol *gap)
{
  if (self->symbols == NULL)
    self->symbols = read_symbols (self);
  return look_up (self->symbols, offset, gap);
}

StrataSymbol
strata_binary_find_function (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  StrataSymbol gap = { 0, G_MAXUINT64 };
  const StrataSymbol *symbol = look_up_symbol (self, offset, &gap);

  if (symbol != NULL)
    return *symbol;
  if (self->unwind_info == NULL)
    self->unwind_info = put_in_order (strata_binary_read_eh_frame (self));
  symbol = look_up (self->unwind_info, offset, &gap);
  return symbol != NULL ? (StrataSymbol){ MAX (symbol->start, gap.start), MIN (symbol->end, gap.end) } : gap;
}

const char *
strata_binary_find_symbol (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  const StrataSymbol *symbol = look_up_symbol (self, offset, &(StrataSymbol){ 0 });

  return symbol != NULL ? symbol->name : NULL;
}

gboolean
strata_binary_find_named (StrataBinary *self, const char *name, StrataSymbol *found)
{
  STRATA_LOCK_BINARY (self);

  look_up_symbol (self, 0, &(StrataSymbol){ 0 });
  for (guint format = 0; format < STRATA_N_NAME_FORMATS; format++)
    for (guint i = 0; i < self->symbols->len; i++)
      {
        g_autofree char *spelling = strata_demangle (g_array_index (self->symbols, StrataSymbol, i).name, format);

        *found = g_array_index (self->symbols, StrataSymbol, i);
        if (g_str_equal (spelling, name))
          return TRUE;
      }
  return FALSE;
}
