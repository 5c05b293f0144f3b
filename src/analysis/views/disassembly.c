/* Annotated disassembly: the instructions of one function, or of all that were compiled with it. */
#include "analysis/code/listing-remarks.h"
#include "analysis/views/list.h"
#include "base/sort.h"
#include "symbols/debug-info.h"

#include <glib/gi18n-lib.h>

/* The limit for code with neither a symbol nor unwind information, which can be a whole library. */
#define LARGEST_NAMELESS (256 * 1024)

typedef struct
{
  guint64 start;
  guint64 end;
  guint32 row;
} InstructionRow;

G_STATIC_ASSERT (G_STRUCT_OFFSET (InstructionRow, start) == 0 && G_STRUCT_OFFSET (StrataSymbol, start) == 0);

typedef struct
{
  StrataListingBuilder *listing_builder;
  const StrataFunction *subject;
  GArray *instruction_rows; /* InstructionRow; sorted by start once all have been added */
  GArray *positions;
  GHashTable *remarked; /* the lines whose remarks are in the listing */
  StrataPosition previous;
} Disassembly;

/* Compares two StrataSymbol or two InstructionRow, which both begin with their start. */
static int
compare_starts (gconstpointer a, gconstpointer b)
{
  guint64 first = *(const guint64 *) a, second = *(const guint64 *) b;

  return (first > second) - (first < second);
}

static void
add_function_at (const StrataListingBuilder *listing_builder, guint64 offset, GArray *functions)
{
  StrataSymbol function = strata_binary_find_function (listing_builder->binary, offset);

  if (function.name == NULL && function.end - function.start > LARGEST_NAMELESS)
    function = (StrataSymbol){ offset, offset + 1 };
  g_array_append_val (functions, function);
}

/* The functions to list, in order and perhaps repeated. An inlined function can be in many. */
static GArray *
list_functions (const StrataListingBuilder *listing_builder)
{
  GArray *functions = listing_builder->whole_file
                          ? strata_binary_list_unit_functions (listing_builder->binary, listing_builder->offset)
                          : g_array_new (FALSE, FALSE, sizeof (StrataSymbol));
  g_autoptr (GArray) parts = strata_listing_builder_list_parts (listing_builder);

  if (parts->len > 0)
    g_array_append_vals (functions, parts->data, parts->len);
  else
    add_function_at (listing_builder, listing_builder->offset, functions);
  for (guint32 i = 0;
       i < listing_builder->paths->subframes->len && listing_builder->function != STRATA_NONE && parts->len == 0; i++)
    {
      const StrataSubframe *subframe = strata_paths_subframe (listing_builder->paths, i);

      if (subframe->function == listing_builder->function && subframe->wrapper == NULL)
        add_function_at (listing_builder,
                         strata_profile_get_frame (listing_builder->paths->profile, subframe->frame)->offset,
                         functions);
    }

  /* Cold parts lie before their function, but read better after it. */
  guint n_fixed = parts->len > 0 && !listing_builder->whole_file;
  qsort (&g_array_index (functions, StrataSymbol, n_fixed), functions->len - n_fixed, sizeof (StrataSymbol),
         compare_starts);
  return functions;
}

/* Returns NULL if the instruction is not listed. The listing of an inlined function has only that function's
 * instructions. */
static const StrataPosition *
find_position (Disassembly *self, guint64 offset)
{
  gboolean is_inlined = self->subject->kind == STRATA_FUNCTION_INLINED && !self->listing_builder->whole_file;

  strata_binary_find_positions (self->listing_builder->binary, offset, self->positions);
  for (guint level = 0; level < self->positions->len; level++)
    {
      const StrataPosition *position = &g_array_index (self->positions, StrataPosition, level);

      if (!is_inlined || g_strcmp0 (position->inlined, self->subject->raw_name) == 0)
        return position;
    }
  return NULL;
}

static void
add_source (Disassembly *self, const StrataPosition *position)
{
  StrataListingBuilder *listing_builder = self->listing_builder;

  if (position->line == 0 || position->file == NULL
      || (position->line == self->previous.line && position->file == self->previous.file))
    return;
  self->previous = *position;
  if (strata_settings_get (listing_builder->settings, STRATA_SETTING_INTERLEAVE)
      && strata_listing_builder_get_source (listing_builder, position->file))
    strata_listing_builder_add_source (listing_builder, position->file, position->line);
  if (g_strcmp0 (position->file, listing_builder->listing->file) == 0
      && g_hash_table_add (self->remarked, GUINT_TO_POINTER (position->line)))
    strata_listing_builder_add_remarks (listing_builder, position->line);
}

/* With @starts_here, @symbol is that of the function at @offset. Otherwise it is that of a function that is inlined or
 * imported there. */
static char *
spell (const Disassembly *self, const char *symbol, guint64 offset, gboolean starts_here, StrataNameFormat format)
{
  StrataFunction function = { starts_here ? STRATA_FUNCTION_SYMBOL : STRATA_FUNCTION_NAMED, STRATA_NONE, symbol,
                              offset };

  if (symbol == NULL)
    return NULL;
  strata_paths_find_source_names (self->listing_builder->paths, &function, self->listing_builder->binary, offset);
  return strata_paths_spell (self->listing_builder->paths, &function, format);
}

static char *
dup_target (const Disassembly *self, const StrataInstruction *instruction)
{
  gboolean starts_here = !instruction->target_is_import;

  return spell (self, instruction->target,
                starts_here ? instruction->destination - instruction->target_offset : instruction->offset, starts_here,
                self->listing_builder->paths->name_format);
}

static char *
dup_text (const Disassembly *self, const StrataInstruction *instruction)
{
  const char *inlined = g_array_index (self->positions, StrataPosition, self->positions->len - 1).inlined;
  g_autofree char *target = dup_target (self, instruction);
  g_autofree char *origin = spell (self, inlined, instruction->offset, FALSE, STRATA_NAMES_SHORT);
  gboolean is_unknown = *instruction->mnemonic == '\0' && instruction->is_well_formed;
  const char *mnemonic = *instruction->mnemonic != '\0' ? instruction->mnemonic : "(bad)";
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%-7s %s", is_unknown ? _ ("(not decoded)") : mnemonic, instruction->operands);
  for (guint i = 0; i < instruction->size && is_unknown; i++)
    g_string_append_printf (text, "%s%02x", i > 0 ? " " : "", instruction->bytes[i]);
  if (target != NULL && instruction->target_offset > 0)
    g_string_append_printf (text, " <%s+0x%" G_GINT64_MODIFIER "x>", target, instruction->target_offset);
  else if (target != NULL)
    g_string_append_printf (text, " <%s>", target);
  if (origin != NULL && g_strcmp0 (inlined, self->subject->raw_name) != 0)
    g_string_append_printf (text, "%*s # %s", (int) (40 - MIN (text->len, 40)), "", origin);
  return g_strchomp (g_string_free (text, FALSE));
}

static const char *
find_callee (const Disassembly *self, const StrataInstruction *instruction)
{
  if (!instruction->is_branch || instruction->target == NULL || instruction->target_offset > 0)
    return NULL;
  if (!instruction->target_is_import)
    return instruction->target;

  g_autoptr (GArray) recorded = strata_paths_find_functions (self->listing_builder->paths, instruction->target);
  return recorded->len > 0 ? instruction->target : NULL;
}

static void
add_instruction (Disassembly *self, const StrataInstruction *instruction, const StrataPosition *position)
{
  g_autofree char *text = dup_text (self, instruction);
  g_autoptr (GString) bytes = g_string_new (NULL);
  StrataListingRow row = { STRATA_LISTING_INSTRUCTION, text, 0, position->file, position->line, instruction->offset,
                           instruction->address };

  for (guint i = 0; i < instruction->size && strata_settings_get (self->listing_builder->settings, STRATA_SETTING_HEX);
       i++)
    g_string_append_printf (bytes, "%s%02x", i > 0 ? " " : "", instruction->bytes[i]);
  row.bytes = bytes->len > 0 ? bytes->str : NULL;
  row.callee = find_callee (self, instruction);
  add_source (self, position);

  InstructionRow added = { instruction->offset, instruction->offset + instruction->size,
                           strata_listing_builder_add_row (self->listing_builder, row) };
  g_array_append_val (self->instruction_rows, added);
}

static void
add_function (Disassembly *self, const StrataSymbol *function, gboolean with_heading)
{
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  g_autofree char *name =
      spell (self, function->name, function->start, TRUE, self->listing_builder->paths->name_format);
  g_autofree char *heading = g_strdup_printf ("<%s>:", name != NULL ? name : self->listing_builder->listing->title);

  if (with_heading)
    strata_listing_builder_add_row (self->listing_builder, (StrataListingRow){ STRATA_LISTING_HEADING, heading });
  self->previous.line = 0;
  strata_binary_disassemble (self->listing_builder->binary, function->start, function->end, instructions);
  for (guint i = 0; i < instructions->len; i++)
    {
      const StrataInstruction *instruction = &g_array_index (instructions, StrataInstruction, i);
      const StrataPosition *position = find_position (self, instruction->offset);

      if (position != NULL)
        add_instruction (self, instruction, position);
    }
}

static void
add_functions (Disassembly *self, GCancellable *cancellable)
{
  g_autoptr (GArray) functions = list_functions (self->listing_builder);
  const StrataSymbol *function = (const StrataSymbol *) functions->data;

  for (guint i = 0; i < functions->len && !g_cancellable_is_cancelled (cancellable); i++)
    if (i == 0 || function[i].start != function[i - 1].start)
      add_function (self, &function[i],
                    self->listing_builder->whole_file || self->subject->kind == STRATA_FUNCTION_INLINED
                        || (i > 0 && function[i].name != NULL));
  g_array_sort (self->instruction_rows, compare_starts);
}

static guint32
get_row (StrataCodeTableBuilder *builder, guint32 position, gpointer data)
{
  const Disassembly *self = data;
  const StrataTreePosition *entry = &builder->tree->positions[position];

  if (strata_paths_get_node_binary (builder->paths, entry->node) == NULL
      || strata_paths_get_function_object (builder->paths, entry->function) != self->subject->object)
    return STRATA_NONE;

  guint64 offset = strata_paths_get_offset (builder->paths, entry->node);
  const InstructionRow *instruction_rows = (const InstructionRow *) self->instruction_rows->data;
  gsize n_before = strata_count_at_most ((const gint64 *) instruction_rows, self->instruction_rows->len,
                                         sizeof *instruction_rows, (gint64) offset);
  if (n_before == 0 || offset >= instruction_rows[n_before - 1].end)
    return STRATA_NONE;

  return strata_listing_builder_mark_reached (self->listing_builder, instruction_rows[n_before - 1].row, position);
}

/* The reason why @function cannot be disassembled, or NULL. */
static const char *
find_obstacle (const StrataListingBuilder *listing_builder, const StrataFunction *function)
{
  if (function->kind == STRATA_FUNCTION_OBJECT)
    return _ ("Its library is hidden");
  if (function->kind != STRATA_FUNCTION_SYMBOL && function->kind != STRATA_FUNCTION_INLINED)
    return _ ("The recording does not have its machine code");
  if (listing_builder->binary == NULL)
    return _ ("Its binary was not found");
  return strata_binary_can_disassemble (listing_builder->binary) ? NULL
                                                                 : _ ("Strata disassembles x86 and AArch64 only");
}

static StrataTable *
compute_disassembly (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataListingBuilder) listing_builder = strata_listing_builder_new (request, error);
  g_autoptr (GArray) instruction_rows = g_array_new (FALSE, FALSE, sizeof (InstructionRow));
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));
  g_autoptr (GHashTable) remarked = g_hash_table_new (NULL, NULL);
  Disassembly self = { listing_builder, NULL, instruction_rows, positions, remarked };

  if (listing_builder == NULL)
    return NULL;
  if (listing_builder->listing->title != NULL)
    {
      self.subject = &listing_builder->subject;

      const char *obstacle = find_obstacle (listing_builder, self.subject);
      strata_listing_builder_read_remarks (listing_builder);
      if (obstacle == NULL)
        add_functions (&self, request->cancellable);
      else
        strata_warnings_add (listing_builder->builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS,
                             "no-machine-code", _ ("“%s” cannot be disassembled. %s."), listing_builder->listing->title,
                             obstacle);
    }
  return strata_listing_builder_finish (listing_builder, get_row, &self, request->cancellable, error);
}

const StrataView strata_disassembly_view = {
  "disassembly",
  N_ ("Disassembly"),
  STRATA_SECTION_CODE,
  STRATA_ALL_KINDS,
  compute_disassembly,
  strata_profile_has_binary,
  .subject = STRATA_SUBJECT_FUNCTION,
  .needs_subject = TRUE,
  .settings = STRATA_SETTING_LIST (STRATA_LISTING_SETTINGS, STRATA_SETTING_HEX, STRATA_SETTING_INTERLEAVE)
};
