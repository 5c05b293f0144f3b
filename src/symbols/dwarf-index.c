#include "symbols/dwarf-index.h"

#include "base/sort.h"
#include "symbols/debug-file.h"

#include <dwarf.h>
#include <glib/gi18n-lib.h>

/* Older headers lack these. */
#define COMPRESSION_ZSTD 2
#define LANGUAGE_FORTRAN_2018 0x2d

/* How libdw marks that its search for dwz's file has failed. Given NULL it would search, and take one of any build. */
#define NO_SHARED_PART ((Dwarf *) -1)

#define UNREADABLE STRATA_BINARY_WARNING "debug-unreadable"

/* A range of addresses that belongs to a unit or to an inlined call. */
typedef struct
{
  guint64 start;
  guint64 end;
  guint32 owner;
  guint32 enclosing; /* the nearest earlier span that reaches beyond this one's start, or STRATA_NONE */
} Span;

/* The binary search reads the first member. */
G_STATIC_ASSERT (G_STRUCT_OFFSET (Span, start) == 0);

typedef struct
{
  Dwarf_Die die;
  guint32 caller; /* the inlined call that it is in, or STRATA_NONE */
} InlinedCall;

typedef struct
{
  Dwarf_Die die;
  Dwarf_Die contents; /* differs from die if the unit is split off into a .dwo file */
  GArray *calls;      /* InlinedCall; NULL until it is needed */
  GArray *call_spans;
  GHashTable *definitions; /* NULL until it is needed */
} Unit;

struct _StrataDwarfIndex
{
  const StrataBinaryFile *binary;
  StrataElf *file; /* the DWARF points into it; may be NULL */
  Dwarf *dwarf;
  StrataElf *shared_file; /* of dwz; may be NULL */
  Dwarf *shared_dwarf;
  GArray *units;
  GArray *unit_spans;
  GStringChunk *paths;
  GHashTable *definitions; /* of all units; NULL until it is needed */
};

static void
add_spans (GArray *spans, Dwarf_Die *die, guint32 owner)
{
  Dwarf_Addr base, start, end;

  /* The linker leaves code that it discarded at address 0. */
  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    if (start > 0 && start < end && end <= G_MAXINT64)
      g_array_append_vals (spans, &(Span){ start, end, owner }, 1);
}

static int
compare_spans (gconstpointer a, gconstpointer b)
{
  const Span *first = a, *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;
  return (first->owner > second->owner) - (first->owner < second->owner);
}

static guint32
find_covering (const GArray *spans, guint32 index, guint64 address)
{
  while (index != STRATA_NONE && g_array_index (spans, Span, index).end <= address)
    index = g_array_index (spans, Span, index).enclosing;
  return index;
}

static void
index_spans (GArray *spans)
{
  g_array_sort (spans, compare_spans);
  for (guint32 i = 0; i < spans->len; i++)
    g_array_index (spans, Span, i).enclosing = find_covering (spans, i - 1, g_array_index (spans, Span, i).start);
}

/* The innermost owner of @address, or STRATA_NONE. */
static guint32
find_owner (const GArray *spans, guint64 address)
{
  gsize n_before = strata_count_at_most ((const gint64 *) spans->data, spans->len, sizeof (Span), (gint64) address);
  guint32 index = find_covering (spans, (guint32) n_before - 1, address);

  return index != STRATA_NONE ? g_array_index (spans, Span, index).owner : STRATA_NONE;
}

static const char *
get_text (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

/* libdw unpacks the sections that it can, and ignores the others. */
static void
warn_if_still_compressed (const StrataBinaryFile *binary, StrataElf *file)
{
  static const char *const needed[] = { ".debug_info", ".debug_abbrev", ".debug_line", ".debug_str" };
  GElf_Shdr header;
  GElf_Chdr compression;

  for (guint i = 0; i < G_N_ELEMENTS (needed); i++)
    {
      Elf_Scn *section = strata_elf_find_section (file, needed[i], &header);

      if (section == NULL || !(header.sh_flags & SHF_COMPRESSED))
        continue;
      if (gelf_getchdr (section, &compression) != NULL && compression.ch_type == COMPRESSION_ZSTD)
        strata_binary_file_warn (binary, UNREADABLE,
                                 _ ("The debug information of “%s” is compressed with zstd, which this elfutils cannot "
                                    "read, so lines and inlined functions are missing. Build it with -gz=zlib."),
                                 strata_binary_file_get_shown_path (binary));
      else
        strata_binary_file_warn (
            binary, UNREADABLE,
            _ ("The debug information of “%s” cannot be unpacked, so lines and inlined functions are "
               "missing."),
            strata_binary_file_get_shown_path (binary));
    }
}

/* dwz moves what several binaries share to a file of its own. */
static void
read_shared_part (StrataDwarfIndex *self, const StrataHeldFile *linking)
{
  g_autoptr (StrataDebugLink) link = strata_debug_link_read_shared_part (self->file);

  if (link == NULL || self->dwarf == NULL)
    return;
  self->shared_file = strata_debug_file_open_shared_part (self->binary, link, linking);
  if (self->shared_file != NULL)
    {
      self->shared_dwarf = dwarf_begin_elf (self->shared_file->elf, DWARF_C_READ, NULL);
      strata_elf_stop_reading (self->shared_file);
    }
  dwarf_setalt (self->dwarf, self->shared_dwarf != NULL ? self->shared_dwarf : NO_SHARED_PART);
  if (self->shared_dwarf == NULL)
    strata_binary_file_warn (
        self->binary, UNREADABLE,
        _ ("Part of the debug information of “%s” is in “%s”, which cannot be read, so the names of "
           "inlined functions may be missing."),
        strata_binary_file_get_shown_path (self->binary), link->name);
}

static void
warn_of_missing_split_unit (const StrataBinaryFile *binary, Dwarf_Die *skeleton)
{
  const char *path = strata_binary_file_get_shown_path (binary), *name = get_text (skeleton, DW_AT_dwo_name);
  g_autofree char *package = g_strconcat (path, ".dwp", NULL);

  if (name == NULL)
    name = get_text (skeleton, DW_AT_GNU_dwo_name);
  if (!binary->archive_only && g_file_test (package, G_FILE_TEST_EXISTS))
    strata_binary_file_warn (
        binary, UNREADABLE,
        _ ("The debug information in “%s” cannot be read, so inlined functions are missing. Keep the "
           ".dwo files, or build without -gsplit-dwarf."),
        package);
  else
    strata_binary_file_warn (
        binary, UNREADABLE,
        _ ("“%s” has its debug information in .dwo or .dwp files such as “%s”, which cannot be read, "
           "so inlined functions are missing."),
        path, name != NULL ? name : package);
}

static void
read_dwarf (StrataDwarfIndex *self, const StrataHeldFile *debug_file)
{
  const StrataBinaryFile *binary = self->binary;
  const StrataHeldFile *held = debug_file != NULL ? debug_file : binary->held;

  self->file = strata_binary_file_read (binary, held);
  if (self->file == NULL)
    return;
  self->dwarf = dwarf_begin_elf (self->file->elf, DWARF_C_READ, NULL);
  warn_if_still_compressed (binary, self->file);
  read_shared_part (self, held);
  strata_elf_stop_reading (self->file);
}

/* The index is built from the units' own ranges, because Clang writes no .debug_aranges. */
StrataDwarfIndex *
strata_dwarf_index_new (const StrataBinaryFile *binary, const StrataHeldFile *debug_file)
{
  StrataDwarfIndex *self = g_new0 (StrataDwarfIndex, 1);
  Unit unit = { 0 };
  uint8_t type;
  guint n_missing = 0;

  self->binary = binary;
  read_dwarf (self, debug_file);
  self->units = g_array_new (FALSE, FALSE, sizeof (Unit));
  self->unit_spans = g_array_new (FALSE, FALSE, sizeof (Span));
  self->paths = g_string_chunk_new (4096);
  for (Dwarf_CU *cu = NULL; dwarf_get_units (self->dwarf, cu, &cu, NULL, &type, &unit.die, &unit.contents) == 0;)
    {
      if (type != DW_UT_compile && type != DW_UT_skeleton)
        continue;
      if (type == DW_UT_skeleton && unit.contents.addr == NULL && n_missing++ == 0)
        warn_of_missing_split_unit (binary, &unit.die);
      if (unit.contents.addr == NULL)
        unit.contents = unit.die;
      add_spans (self->unit_spans, &unit.die, self->units->len);
      g_array_append_val (self->units, unit);
    }
  index_spans (self->unit_spans);
  return self;
}

void
strata_dwarf_index_free (StrataDwarfIndex *self)
{
  for (guint i = 0; i < self->units->len; i++)
    {
      g_clear_pointer (&g_array_index (self->units, Unit, i).calls, g_array_unref);
      g_clear_pointer (&g_array_index (self->units, Unit, i).call_spans, g_array_unref);
      g_clear_pointer (&g_array_index (self->units, Unit, i).definitions, g_hash_table_unref);
    }
  g_clear_pointer (&self->definitions, g_hash_table_unref);
  g_array_unref (self->units);
  g_array_unref (self->unit_spans);
  g_string_chunk_free (self->paths);
  dwarf_end (self->dwarf);
  dwarf_end (self->shared_dwarf);
  g_clear_pointer (&self->shared_file, strata_elf_free);
  g_clear_pointer (&self->file, strata_elf_free);
  g_free (self);
}

Dwarf *
strata_dwarf_index_get_dwarf (const StrataDwarfIndex *self)
{
  return self->dwarf;
}

static Unit *
find_unit (StrataDwarfIndex *self, guint64 offset)
{
  guint32 index = find_owner (self->unit_spans, strata_binary_file_get_address (self->binary, offset));

  return index != STRATA_NONE ? &g_array_index (self->units, Unit, index) : NULL;
}

static void
read_inlined_calls (Unit *unit)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (InlinedCall));

  unit->calls = g_array_new (FALSE, FALSE, sizeof (InlinedCall));
  unit->call_spans = g_array_new (FALSE, FALSE, sizeof (Span));
  g_array_append_vals (pending, &(InlinedCall){ unit->contents, STRATA_NONE }, 1);
  while (pending->len > 0)
    {
      InlinedCall entry = g_array_index (pending, InlinedCall, pending->len - 1);
      InlinedCall child = { .caller = dwarf_tag (&entry.die) == DW_TAG_subprogram ? STRATA_NONE : entry.caller };

      g_array_set_size (pending, pending->len - 1);
      if (dwarf_tag (&entry.die) == DW_TAG_inlined_subroutine)
        {
          child.caller = unit->calls->len;
          add_spans (unit->call_spans, &entry.die, unit->calls->len);
          g_array_append_val (unit->calls, entry);
        }
      for (int end = dwarf_child (&entry.die, &child.die); end == 0; end = dwarf_siblingof (&child.die, &child.die))
        if (dwarf_haschildren (&child.die) > 0 || dwarf_tag (&child.die) == DW_TAG_inlined_subroutine)
          g_array_append_val (pending, child);
    }
  index_spans (unit->call_spans);
}

static Dwarf_Word
get_number (Dwarf_Die *die, guint name, Dwarf_Word otherwise)
{
  Dwarf_Attribute attribute;
  Dwarf_Word value;

  return dwarf_formudata (dwarf_attr (die, name, &attribute), &value) == 0 ? value : otherwise;
}

static const char *
complete_path (StrataDwarfIndex *self, Unit *unit, const char *path)
{
  const char *folder = get_text (&unit->die, DW_AT_comp_dir);

  if (path == NULL)
    return NULL;

  /* A folder that is itself relative, as reproducible builds have it, is already part of the path. */
  gboolean complete = folder == NULL || g_path_is_absolute (path) || !g_path_is_absolute (folder);
  g_autofree char *joined = complete ? NULL : g_build_filename (folder, path, NULL);
  return g_string_chunk_insert_const (self->paths, complete ? path : joined);
}

static const char *
get_symbol (Dwarf_Die *die)
{
  static const guint attributes[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };

  for (guint i = 0; i < G_N_ELEMENTS (attributes); i++)
    if (get_text (die, attributes[i]) != NULL)
      return get_text (die, attributes[i]);
  return "<inline>";
}

static StrataPosition
get_call_position (StrataDwarfIndex *self, Unit *unit, Dwarf_Die *call)
{
  Dwarf_Files *files = NULL;

  dwarf_getsrcfiles (&unit->die, &files, NULL);

  const char *file = dwarf_filesrc (files, get_number (call, DW_AT_call_file, G_MAXUINT32), NULL, NULL);
  return (StrataPosition){ NULL, complete_path (self, unit, file), get_number (call, DW_AT_call_line, 0) };
}

void
strata_dwarf_index_find_positions (StrataDwarfIndex *self, guint64 offset, GArray *positions)
{
  guint64 address = strata_binary_file_get_address (self->binary, offset);
  Unit *unit = find_unit (self, offset);
  Dwarf_Line *line = unit != NULL ? dwarf_getsrc_die (&unit->die, address) : NULL;
  StrataPosition position = { 0 };
  int number;

  g_array_set_size (positions, 0);
  if (line != NULL && dwarf_lineno (line, &number) == 0)
    position = (StrataPosition){ NULL, complete_path (self, unit, dwarf_linesrc (line, NULL, NULL)), MAX (number, 0) };
  if (unit != NULL && unit->calls == NULL)
    read_inlined_calls (unit);

  for (guint32 index = unit != NULL ? find_owner (unit->call_spans, address) : STRATA_NONE; index != STRATA_NONE;)
    {
      InlinedCall *call = &g_array_index (unit->calls, InlinedCall, index);

      position.inlined = get_symbol (&call->die);
      g_array_prepend_val (positions, position);
      position = get_call_position (self, unit, &call->die);
      index = call->caller;
    }
  g_array_prepend_val (positions, position);
}

StrataUnitInfo
strata_dwarf_index_find_unit (StrataDwarfIndex *self, guint64 offset)
{
  Unit *unit = find_unit (self, offset);

  if (unit == NULL)
    return (StrataUnitInfo){ 0 };
  return (StrataUnitInfo){ complete_path (self, unit, get_text (&unit->contents, DW_AT_name)),
                           get_text (&unit->die, DW_AT_comp_dir), get_text (&unit->contents, DW_AT_producer) };
}

GArray *
strata_dwarf_index_list_unit_code (StrataDwarfIndex *self, guint64 offset)
{
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (StrataSymbol));
  Unit *unit = find_unit (self, offset);

  for (guint i = 0; unit != NULL && i < self->unit_spans->len; i++)
    {
      const Span *span = &g_array_index (self->unit_spans, Span, i);
      guint64 start;

      if (&g_array_index (self->units, Unit, span->owner) == unit
          && strata_binary_file_get_offset (self->binary, span->start, &start))
        g_array_append_vals (ranges, &(StrataSymbol){ start, start + (span->end - span->start) }, 1);
    }
  return ranges;
}

StrataAnswer
strata_dwarf_index_is_in_fortran_unit (StrataDwarfIndex *self, guint64 offset)
{
  Unit *unit = find_unit (self, offset);
  int language = unit != NULL ? dwarf_srclang (&unit->contents) : -1;

  if (language < 0)
    return STRATA_UNKNOWN;
  return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95
         || language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08 || language == LANGUAGE_FORTRAN_2018;
}

static GHashTable *
list_definitions (Unit *units, guint n_units)
{
  GHashTable *symbols = g_hash_table_new (g_str_hash, g_str_equal);
  Dwarf_Die die;

  for (Unit *unit = units; unit < units + n_units; unit++)
    {
      /* The assembler describes each alias as a function. */
      if (dwarf_srclang (&unit->contents) == DW_LANG_Mips_Assembler)
        continue;
      for (int end = dwarf_child (&unit->contents, &die); end == 0; end = dwarf_siblingof (&die, &die))
        if (dwarf_tag (&die) == DW_TAG_subprogram && !dwarf_hasattr (&die, DW_AT_declaration))
          g_hash_table_add (symbols, (gpointer) get_symbol (&die));
    }
  return symbols;
}

GHashTable *
strata_dwarf_index_get_definitions (StrataDwarfIndex *self, guint64 offset, gboolean everywhere)
{
  Unit *unit = find_unit (self, offset);

  if (unit == NULL)
    return NULL;
  if (everywhere && self->definitions == NULL)
    self->definitions = list_definitions ((Unit *) self->units->data, self->units->len);
  if (!everywhere && unit->definitions == NULL)
    unit->definitions = list_definitions (unit, 1);
  return everywhere ? self->definitions : unit->definitions;
}
