#include "symbols/variables.h"

#include "base/sort.h"
#include "symbols/binary-private.h"
#include "symbols/source-names.h"
#include "symbols/types.h"

#include <dwarf.h>

gboolean
strata_binary_place (StrataBinary *self, const StrataMapping *mapping, guint64 *bias, guint64 *start, guint64 *end)
{
  gboolean found = FALSE;

  *start = G_MAXUINT64;
  *end = 0;
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);

      *start = MIN (*start, segment->p_vaddr);
      *end = MAX (*end, segment->p_vaddr + segment->p_memsz);
      if (found || !(segment->p_flags & PF_X) || segment->p_offset >= mapping->offset + mapping->size
          || segment->p_offset + segment->p_filesz <= mapping->offset)
        continue;
      *bias = mapping->address - mapping->offset + segment->p_offset - segment->p_vaddr;
      found = TRUE;
    }
  if (found)
    {
      *start += *bias;
      *end += *bias;
    }
  return found;
}

static void
member_clear (gpointer data)
{
  StrataMember *member = data;

  g_free (member->name);
  g_free (member->type);
}

static void
variable_free (gpointer data)
{
  StrataVariable *self = data;

  g_array_unref (self->members);
  g_free (self->name);
  g_free (self->type);
  g_free (self);
}

static StrataVariable *
variable_new (const GElf_Sym *symbol, const char *name)
{
  StrataVariable *self = g_new0 (StrataVariable, 1);
  /* A version follows "@", and the compiler numbers a function's static variables after ".". */
  g_autofree char *plain = g_strndup (name, 1 + strcspn (name + 1, "@."));

  *self = (StrataVariable){ symbol->st_value,
                            symbol->st_size,
                            strata_spell_symbol (plain, strata_is_module_symbol (plain), STRATA_NAMES_LONG),
                            NULL,
                            symbol->st_size,
                            g_array_new (FALSE, FALSE, sizeof (StrataMember)) };
  g_array_set_clear_func (self->members, member_clear);
  return self;
}

/* Returns whether the file has that table. */
static gboolean
add_variables (GPtrArray *variables, StrataElf *file, const char *table, const gint64 *addresses, gsize n_addresses)
{
  GElf_Shdr header;
  Elf_Scn *section = strata_elf_find_section (file, table, &header);
  Elf_Data *data = section != NULL ? elf_getdata (section, NULL) : NULL;
  GElf_Sym symbol;

  for (int i = 0; data != NULL && gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      if (GELF_ST_TYPE (symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF || symbol.st_size == 0
          || (symbol.st_value | symbol.st_size) > G_MAXINT64 / 2)
        continue;

      gsize n_within = strata_count_at_most (addresses, n_addresses, sizeof *addresses,
                                             (gint64) (symbol.st_value + symbol.st_size - 1));
      const char *name = elf_strptr (file->elf, header.sh_link, symbol.st_name);
      if (n_within > 0 && addresses[n_within - 1] >= (gint64) symbol.st_value && name != NULL && *name != '\0')
        g_ptr_array_add (variables, variable_new (&symbol, name));
    }
  return data != NULL;
}

static int
compare_variables (gconstpointer a, gconstpointer b)
{
  const StrataVariable *first = *(StrataVariable *const *) a, *second = *(StrataVariable *const *) b;

  return (first->address > second->address) - (first->address < second->address);
}

const StrataVariable *
strata_variables_find (const GPtrArray *variables, guint64 address)
{
  guint low = 0, high = variables->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const StrataVariable *variable = g_ptr_array_index (variables, middle);

      if (address < variable->address)
        high = middle;
      else if (address - variable->address >= variable->size)
        low = middle + 1;
      else
        return variable;
    }
  return NULL;
}

static void
read_entry (GPtrArray *variables, Dwarf_Die *entry)
{
  Dwarf_Attribute location, indexed;
  Dwarf_Op *operations;
  size_t n_operations;

  if (dwarf_getlocation (dwarf_attr (entry, DW_AT_location, &location), &operations, &n_operations) != 0
      || n_operations != 1)
    return;

  Dwarf_Addr address = operations->number;
  gboolean is_indexed = operations->atom == DW_OP_addrx || operations->atom == DW_OP_GNU_addr_index;
  if (is_indexed
          ? dwarf_getlocation_attr (&location, operations, &indexed) != 0 || dwarf_formaddr (&indexed, &address) != 0
          : operations->atom != DW_OP_addr)
    return;

  StrataVariable *variable = (StrataVariable *) strata_variables_find (variables, address);
  if (variable != NULL && variable->address == address && variable->type == NULL)
    strata_variable_read_type (variable, entry);
}

static void
read_types (GPtrArray *variables, Dwarf *dwarf)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die));
  Dwarf_Die unit, contents, child;

  for (Dwarf_CU *cu = NULL; dwarf_get_units (dwarf, cu, &cu, NULL, NULL, &unit, &contents) == 0;)
    g_array_append_vals (pending, contents.addr != NULL ? &contents : &unit, 1);
  while (pending->len > 0)
    {
      Dwarf_Die scope = g_array_index (pending, Dwarf_Die, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      for (int end = dwarf_child (&scope, &child); end == 0; end = dwarf_siblingof (&child, &child))
        {
          int tag = dwarf_tag (&child);

          if (tag == DW_TAG_variable)
            read_entry (variables, &child);
          else if (tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_subprogram
                   || tag == DW_TAG_lexical_block)
            g_array_append_val (pending, child);
        }
    }
}

GPtrArray *
strata_binary_find_variables (StrataBinary *self, const gint64 *addresses, gsize n_addresses)
{
  STRATA_LOCK_BINARY (self);
  GPtrArray *variables = g_ptr_array_new_with_free_func (variable_free);
  g_autoptr (StrataElf) own = strata_binary_read (self, self->file);
  g_autoptr (StrataElf) separate = strata_binary_read (self, strata_binary_get_debug_file (self));

  if (!add_variables (variables, own, ".symtab", addresses, n_addresses)
      && !add_variables (variables, separate, ".symtab", addresses, n_addresses))
    add_variables (variables, own, ".dynsym", addresses, n_addresses);
  g_ptr_array_sort (variables, compare_variables);

  /* Of several names for one place, the first stays. */
  for (guint i = 1; i < variables->len;)
    {
      const StrataVariable *previous = g_ptr_array_index (variables, i - 1),
                           *variable = g_ptr_array_index (variables, i);

      if (variable->address - previous->address < previous->size)
        g_ptr_array_remove_index (variables, i);
      else
        i++;
    }
  if (variables->len > 0)
    read_types (variables, strata_binary_get_dwarf (self));
  return variables;
}

guint32
strata_variable_find_member (const StrataVariable *self, guint64 offset)
{
  return (guint32) strata_count_at_most ((const gint64 *) self->members->data, self->members->len,
                                         sizeof (StrataMember), (gint64) (offset % self->element_size))
         - 1;
}
