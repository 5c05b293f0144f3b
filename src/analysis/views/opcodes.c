/* Instruction frequency: samples by the class and opcode of the instruction that they interrupted. */
#include "analysis/code/subject.h"
#include "analysis/views/list.h"
#include "symbols/instructions.h"

#include <glib/gi18n-lib.h>

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return g_strdup (g_ptr_array_index ((GPtrArray *) ((const StrataCodeData *) table->data)->texts, key));
}

static const StrataRowKind opcode_rows = { STRATA_SUBJECT_OTHER, dup_name };

typedef struct
{
  guint32 class_row;
  guint32 opcode_row; /* STRATA_NONE if it was not decoded */
  gboolean known;
} Rows;

static guint32
get_row (StrataCodeTableBuilder *builder, guint32 parent, const char *name)
{
  GPtrArray *names = builder->data->texts;
  guint32 row = strata_code_table_builder_get_row (builder, parent, STRATA_CODE_TEXT, g_quark_from_string (name), 0);

  if (row == names->len)
    g_ptr_array_add (names, g_strdup (name));
  return row;
}

static Rows
decode (StrataCodeTableBuilder *builder, guint32 position)
{
  const StrataTreePosition *entry = &builder->tree->positions[position];
  StrataBinary *binary = strata_paths_get_node_binary (builder->paths, entry->node);
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  guint64 offset = binary != NULL ? strata_paths_find_instruction (builder->paths, entry->node) : 0;

  if (binary != NULL)
    strata_binary_disassemble (binary, offset, offset + 1, instructions);

  const StrataInstruction *instruction = (const StrataInstruction *) instructions->data;
  StrataInstructionClass kind =
      instructions->len > 0 ? strata_instruction_classify (binary, instruction) : STRATA_INSTRUCTION_UNKNOWN;
  guint32 row = get_row (builder, STRATA_NONE, _ (strata_instruction_class_titles[kind]));
  return (Rows){ row, kind != STRATA_INSTRUCTION_UNKNOWN ? get_row (builder, row, instruction->mnemonic) : STRATA_NONE,
                 TRUE };
}

/* @only is a function, or STRATA_NONE for all. */
static void
add_samples (StrataCodeTableBuilder *builder, guint32 only, GCancellable *cancellable)
{
  const StrataTreeSums *tree = builder->tree;
  g_autofree Rows *by_subframe = g_new0 (Rows, builder->paths->subframes->len);

  for (guint32 position = 1; position < tree->n_positions && !g_cancellable_is_cancelled (cancellable); position++)
    {
      Rows *rows = &by_subframe[strata_paths_node (builder->paths, tree->positions[position].node)->subframe];

      if (!strata_tree_sums_has_cost (tree, position)
          || (only != STRATA_NONE && tree->positions[position].function != only))
        continue;
      if (!rows->known)
        *rows = decode (builder, position);
      strata_code_table_builder_add_exclusive (builder, rows->class_row, position);
      if (rows->opcode_row != STRATA_NONE)
        strata_code_table_builder_add_exclusive (builder, rows->opcode_row, position);
    }
}

static StrataTable *
compute_opcodes (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataCodeTableBuilder) builder = strata_code_table_builder_new (request, error);
  gboolean selected = *request->selection != NULL;
  guint line;
  g_autoptr (GArray) subject =
      builder != NULL && selected ? strata_subject_resolve (builder, request->selection, FALSE, &line, error) : NULL;

  if (builder == NULL || (selected && subject == NULL))
    return NULL;
  builder->data->texts = g_ptr_array_new_with_free_func (g_free);
  builder->data->free_texts = (GDestroyNotify) g_ptr_array_unref;
  add_samples (builder, selected ? g_array_index (subject, guint32, subject->len - 1) : STRATA_NONE,
               request->cancellable);
  if (g_cancellable_set_error_if_cancelled (request->cancellable, error))
    return NULL;
  strata_warnings_add (builder->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "opcodes-sampled",
                       _ ("These are samples, not counts of executed instructions. A sample often lands on the "
                          "instruction after a slow one."));
  return strata_code_table_builder_finish (builder, &opcode_rows,
                                           STRATA_CODE_TABLE_TREE | STRATA_CODE_TABLE_EXCLUSIVE_ONLY
                                               | STRATA_CODE_TABLE_NO_ATTRIBUTES);
}

#define SAMPLED_KINDS (STRATA_KIND_BIT (STRATA_KIND_CLOCK) | STRATA_KIND_BIT (STRATA_KIND_COUNTER))

static gboolean
has_sampled_binary (const StrataProfile *profile)
{
  return strata_profile_has_binary (profile)
         && (strata_profile_find_events (profile, STRATA_KIND_CLOCK) != NULL
             || strata_profile_find_events (profile, STRATA_KIND_COUNTER) != NULL);
}

const StrataView strata_opcodes_view = { "opcodes",
                                         N_ ("Instruction Mix"),
                                         STRATA_SECTION_CODE,
                                         SAMPLED_KINDS,
                                         compute_opcodes,
                                         has_sampled_binary,
                                         .subject = STRATA_SUBJECT_FUNCTION,
                                         .on_cpu_only = TRUE,
                                         .use = STRATA_VIEW_RARE };
