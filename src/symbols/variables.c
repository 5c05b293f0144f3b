#include "symbols/variables.h"

#include "base/sort.h"
#include "base/text.h"
#include "symbols/binary-private.h"
#include "symbols/source-names.h"

#include <dwarf.h>

/* Damaged DWARF can make a type contain itself. */
#define MAX_NESTING 8
#define MAX_MEMBERS 2000

gboolean
strata_binary_find_loaded_range (StrataBinary *self, const StrataMapping *mapping, guint64 *bias, guint64 *start,
                                 guint64 *end)
{
  gboolean found = FALSE;

  *start = G_MAXUINT64;
  *end = 0;
  for (guint i = 0; i < self->file->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->file->segments, GElf_Phdr, i);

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

static gboolean
get_type (Dwarf_Die *entry, Dwarf_Die *type)
{
  Dwarf_Attribute attribute;

  return dwarf_formref_die (dwarf_attr_integrate (entry, DW_AT_type, &attribute), type) != NULL;
}

static guint64
get_size (Dwarf_Die *type)
{
  Dwarf_Word size;

  return dwarf_aggregate_size (type, &size) == 0 ? size : 0;
}

static char *
dup_type_name (Dwarf_Die type)
{
  g_autoptr (GString) suffix = g_string_new (NULL);
  gboolean has_target = TRUE;

  for (guint depth = 0; depth < MAX_NESTING && has_target && dwarf_diename (&type) == NULL; depth++)
    {
      int tag = dwarf_tag (&type);
      guint64 size = get_size (&type);

      if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_subroutine_type)
        return g_strconcat (tag == DW_TAG_subroutine_type ? "()" : "{…}", suffix->str, NULL);
      has_target = get_type (&type, &type);
      if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type)
        g_string_prepend (suffix, tag == DW_TAG_pointer_type ? " *" : " &");
      else if (tag == DW_TAG_array_type && has_target)
        {
          guint64 element_size = get_size (&type);

          g_string_append_printf (suffix, "[%" G_GUINT64_FORMAT "]", size / MAX (element_size, 1));
        }
    }

  g_autofree char *name =
      strata_text_from_bytes (has_target && dwarf_diename (&type) != NULL ? dwarf_diename (&type) : "void");
  return g_strconcat (name, suffix->str, NULL);
}

/* Whether @type is a structure whose members are worth listing. Those of a mutex or a std::string, which all have
 * reserved names, are not. */
static gboolean
shows_members (Dwarf_Die *type, guint depth)
{
  Dwarf_Die child;

  if (depth >= MAX_NESTING || (dwarf_tag (type) != DW_TAG_structure_type && dwarf_tag (type) != DW_TAG_class_type))
    return FALSE;
  for (int end = dwarf_child (type, &child); end == 0; end = dwarf_siblingof (&child, &child))
    {
      const char *name = dwarf_diename (&child);
      Dwarf_Die base;

      if (dwarf_tag (&child) == DW_TAG_inheritance && get_type (&child, &base) && dwarf_peel_type (&base, &base) == 0
          && shows_members (&base, depth + 1))
        return TRUE;
      if (dwarf_tag (&child) == DW_TAG_member && !dwarf_hasattr (&child, DW_AT_declaration)
          && (name == NULL || !(name[0] == '_' && (name[1] == '_' || g_ascii_isupper (name[1])))))
        return TRUE;
    }
  return FALSE;
}

/* Returns FALSE for a static member, or a base class whose offset is found at run time. A bit field gets all the bytes
 * that it touches. */
static gboolean
find_extent (Dwarf_Die *member, Dwarf_Die *type, guint64 *offset, guint64 *size)
{
  Dwarf_Attribute attribute;
  Dwarf_Word bit;

  *size = get_size (type);
  if (dwarf_formudata (dwarf_attr (member, DW_AT_data_bit_offset, &attribute), &bit) != 0)
    {
      if (dwarf_formudata (dwarf_attr (member, DW_AT_data_member_location, &attribute), offset) != 0)
        return FALSE;
      if (dwarf_bitoffset (member) < 0)
        return TRUE;
      /* DWARF 4 counts from the most significant bit, which on the supported machines is the last. */
      bit = (*offset + *size) * 8 - dwarf_bitoffset (member) - dwarf_bitsize (member);
    }
  *offset = bit / 8;
  *size = (bit % 8 + MAX (dwarf_bitsize (member), 1) + 7) / 8;
  return TRUE;
}

static void
list_members (GArray *members, Dwarf_Die *structure, const char *prefix, guint64 base, guint depth, guint *budget)
{
  Dwarf_Die child, type, bare;

  for (int end = dwarf_child (structure, &child); end == 0 && *budget > 0; end = dwarf_siblingof (&child, &child))
    {
      guint64 offset, size;

      if ((dwarf_tag (&child) != DW_TAG_member && dwarf_tag (&child) != DW_TAG_inheritance) || !get_type (&child, &type)
          || dwarf_peel_type (&type, &bare) != 0 || !find_extent (&child, &type, &offset, &size))
        continue;
      --*budget;

      gboolean is_expanded = shows_members (&bare, depth + 1);
      const char *raw = dwarf_diename (&child);
      g_autofree char *own = raw != NULL ? strata_text_from_bytes (raw) : is_expanded ? NULL : dup_type_name (type);
      g_autofree char *path = g_strconcat (prefix, own, is_expanded ? "." : "", NULL);

      if (is_expanded)
        list_members (members, &bare, path, base + offset, depth + 1, budget);
      else if (size > 0)
        g_array_append_vals (members,
                             &(StrataMember){ base + offset, size, g_steal_pointer (&path), dup_type_name (type) }, 1);
    }
}

static int
compare_offsets (gconstpointer a, gconstpointer b)
{
  const StrataMember *first = a, *second = b;

  return (first->offset > second->offset) - (first->offset < second->offset);
}

/* Sorts the @found members into the variable, adding holes between them, and takes their strings. Bit fields that share
 * a byte become one member. */
static void
set_members (StrataVariable *self, GArray *found)
{
  guint64 end = 0;

  g_array_sort (found, compare_offsets);
  for (guint i = 0; i < found->len; i++)
    {
      StrataMember member = g_array_index (found, StrataMember, i);
      gboolean fits = member.offset < self->element_size && member.size <= self->element_size - member.offset;

      if (fits && member.offset > end)
        g_array_append_vals (self->members, &(StrataMember){ end, member.offset - end }, 1);
      if (fits && member.offset >= end)
        {
          g_array_append_val (self->members, member);
          end = member.offset + member.size;
          continue;
        }
      if (fits)
        {
          StrataMember *last = &g_array_index (self->members, StrataMember, self->members->len - 1);
          g_autofree char *names = last->name;

          end = MAX (end, member.offset + member.size);
          last->size = end - last->offset;
          last->name = g_strdup_printf ("%s, %s", names, member.name);
        }
      g_free (member.name);
      g_free (member.type);
    }
  if (end > 0 && end < self->element_size)
    g_array_append_vals (self->members, &(StrataMember){ end, self->element_size - end }, 1);
}

/* Sets the type, element size and members of a variable from its DWARF entry. */
static void
read_type (StrataVariable *self, Dwarf_Die *entry)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (StrataMember));
  Dwarf_Die type;

  if (!get_type (entry, &type))
    return;
  self->type = dup_type_name (type);
  for (guint depth = 0; dwarf_peel_type (&type, &type) == 0 && dwarf_tag (&type) == DW_TAG_array_type; depth++)
    if (depth == MAX_NESTING || !get_type (&type, &type))
      return;
  if (get_size (&type) == 0 || get_size (&type) > self->size)
    return;

  self->element_size = get_size (&type);
  if (shows_members (&type, 0))
    list_members (found, &type, "", 0, 0, &(guint){ MAX_MEMBERS });
  set_members (self, found);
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
    read_type (variable, entry);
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
  g_autoptr (StrataElf) own = strata_binary_file_read (self->file, self->file->held);
  g_autoptr (StrataElf) separate = strata_binary_file_read (self->file, strata_binary_get_debug_file (self));

  for (gsize i = 1; i < n_addresses; i++)
    g_assert (addresses[i - 1] <= addresses[i]);
  if (!add_variables (variables, own, ".symtab", addresses, n_addresses)
      && !add_variables (variables, separate, ".symtab", addresses, n_addresses))
    add_variables (variables, own, ".dynsym", addresses, n_addresses);
  g_ptr_array_sort (variables, compare_variables);

  /* Of several variables that overlap, the first stays. */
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
    read_types (variables, strata_dwarf_index_get_dwarf (strata_binary_get_dwarf_index (self)));
  return variables;
}

guint32
strata_variable_find_member (const StrataVariable *self, guint64 offset)
{
  return (guint32) strata_count_at_most ((const gint64 *) self->members->data, self->members->len,
                                         sizeof (StrataMember), (gint64) (offset % self->element_size))
         - 1;
}
