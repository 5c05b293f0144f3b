#include "symbols/types.h"

#include "base/text.h"

#include <dwarf.h>

/* Damaged DWARF can make a type contain itself. */
#define MAX_NESTING 8
#define MAX_MEMBERS 2000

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

/* Nobody wants the insides of a mutex or a std::string, whose members have names that are reserved. */
static gboolean
is_open_structure (Dwarf_Die *type, guint depth)
{
  Dwarf_Die child;

  if (depth >= MAX_NESTING || (dwarf_tag (type) != DW_TAG_structure_type && dwarf_tag (type) != DW_TAG_class_type))
    return FALSE;
  for (int end = dwarf_child (type, &child); end == 0; end = dwarf_siblingof (&child, &child))
    {
      const char *name = dwarf_diename (&child);
      Dwarf_Die base;

      if (dwarf_tag (&child) == DW_TAG_inheritance && get_type (&child, &base) && dwarf_peel_type (&base, &base) == 0
          && is_open_structure (&base, depth + 1))
        return TRUE;
      if (dwarf_tag (&child) == DW_TAG_member && !dwarf_hasattr (&child, DW_AT_declaration)
          && (name == NULL || !(name[0] == '_' && (name[1] == '_' || g_ascii_isupper (name[1])))))
        return TRUE;
    }
  return FALSE;
}

/* FALSE for a static member, or a base whose place is found at run time. A bit field takes the bytes it touches. */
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

      gboolean opens = is_open_structure (&bare, depth + 1);
      const char *raw = dwarf_diename (&child);
      g_autofree char *own = raw != NULL ? strata_text_from_bytes (raw) : opens ? NULL : dup_type_name (type);
      g_autofree char *path = g_strconcat (prefix, own, opens ? "." : "", NULL);

      if (opens)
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

/* Takes the strings of @found. Bit fields that share a byte become one member. */
static void
tile (StrataVariable *self, GArray *found)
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

void
strata_variable_read_type (StrataVariable *self, Dwarf_Die *entry)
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
  if (is_open_structure (&type, 0))
    list_members (found, &type, "", 0, 0, &(guint){ MAX_MEMBERS });
  tile (self, found);
}
