/* Instruction frequency: samples by the class and opcode of the instruction that they interrupted. */
#include "analysis/code/subject.h"
#include "analysis/code/views.h"
#include "symbols/instructions.h"

#include <glib/gi18n-lib.h>

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return g_strdup (g_ptr_array_index ((GPtrArray *) ((const StrataCodeData *) table->data)->texts, key));
}

static const StrataRowKind opcode_rows = { "opcode", dup_name };

typedef struct
{
  guint32 class_row;
  guint32 opcode_row; /* STRATA_NONE if it was not decoded */
  gboolean known;
} Rows;

static guint32
get_row (StrataLedger *ledger, guint32 parent, const char *name)
{
  GPtrArray *names = ledger->data->texts;
  guint32 row = strata_ledger_get_row (ledger, parent, STRATA_CODE_TEXT, g_quark_from_string (name), 0);

  if (row == names->len)
    g_ptr_array_add (names, g_strdup (name));
  return row;
}

static Rows
decode (StrataLedger *ledger, guint32 position)
{
  const StrataPlace *place = &ledger->tally->places[position];
  StrataBinary *binary = strata_paths_get_node_binary (ledger->paths, place->node);
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  guint64 offset = binary != NULL ? strata_paths_find_instruction (ledger->paths, place->node) : 0;

  if (binary != NULL)
    strata_binary_disassemble (binary, offset, offset + 1, instructions);

  const StrataInstruction *instruction = (const StrataInstruction *) instructions->data;
  StrataInstructionClass kind =
      instructions->len > 0 ? strata_instruction_classify (binary, instruction) : STRATA_INSTRUCTION_UNKNOWN;
  guint32 row = get_row (ledger, STRATA_NONE, _ (strata_instruction_class_titles[kind]));
  return (Rows){ row, kind != STRATA_INSTRUCTION_UNKNOWN ? get_row (ledger, row, instruction->mnemonic) : STRATA_NONE,
                 TRUE };
}

/* @only is a function, or STRATA_NONE for all. */
static void
add_samples (StrataLedger *ledger, guint32 only, GCancellable *cancellable)
{
  const StrataTally *tally = ledger->tally;
  g_autofree Rows *by_site = g_new0 (Rows, ledger->paths->sites->len);

  for (guint32 position = 1; position < tally->n_places && !g_cancellable_is_cancelled (cancellable); position++)
    {
      Rows *rows = &by_site[strata_paths_node (ledger->paths, tally->places[position].node)->site];

      if (!strata_tally_has_cost (tally, position) || (only != STRATA_NONE && tally->places[position].function != only))
        continue;
      if (!rows->known)
        *rows = decode (ledger, position);
      strata_ledger_add_exclusive (ledger, rows->class_row, position);
      if (rows->opcode_row != STRATA_NONE)
        strata_ledger_add_exclusive (ledger, rows->opcode_row, position);
    }
}

StrataTable *
strata_compute_opcodes (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataLedger) ledger = strata_ledger_new (request, error);
  gboolean selected = *request->selection != NULL;
  guint line;
  g_autoptr (GArray) subject =
      ledger != NULL && selected ? strata_subject_resolve (ledger, request->selection, FALSE, &line, error) : NULL;

  if (ledger == NULL || (selected && subject == NULL))
    return NULL;
  ledger->data->texts = g_ptr_array_new_with_free_func (g_free);
  ledger->data->free_texts = (GDestroyNotify) g_ptr_array_unref;
  add_samples (ledger, selected ? g_array_index (subject, guint32, subject->len - 1) : STRATA_NONE,
               request->cancellable);
  if (g_cancellable_set_error_if_cancelled (request->cancellable, error))
    return NULL;
  strata_warnings_add (ledger->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "opcodes-sampled",
                       _ ("These are samples, not counts of executed instructions. A sample often lands on the "
                          "instruction after a slow one."));
  return strata_ledger_finish (ledger, &opcode_rows,
                               STRATA_LEDGER_TREE | STRATA_LEDGER_EXCLUSIVE_ONLY | STRATA_LEDGER_NO_ATTRIBUTES);
}
