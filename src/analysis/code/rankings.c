/* The flat lists: functions, lines, instructions and load objects. */
#include "analysis/code/ledger.h"
#include "analysis/code/views.h"

StrataTable *
strata_compute_functions (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataLedger) ledger = strata_ledger_new (request, error);

  if (ledger == NULL)
    return NULL;

  const StrataTally *tally = ledger->tally;
  g_autofree guint32 *rows = g_new (guint32, tally->n_places);
  for (guint32 position = 1; position < tally->n_places; position++)
    {
      rows[position] = STRATA_NONE;
      if (!strata_tally_is_listed (tally, position))
        continue;
      rows[position] = strata_ledger_get_function_row (ledger, STRATA_NONE, position);
      strata_ledger_add_exclusive (ledger, rows[position], position);
      strata_ledger_add_inclusive (ledger, rows[position], position, tally->places[position].end);
    }
  strata_ledger_keep_rows (ledger, rows);
  return strata_ledger_finish (ledger, &strata_function_rows, STRATA_LEDGER_FLAT);
}

static StrataTable *
rank (const StrataViewRequest *request, StrataRowOfPosition get_row, const StrataRowKind *row_kind,
      StrataLedgerFlags flags, GError **error)
{
  g_autoptr (StrataLedger) ledger = strata_ledger_new (request, error);
  g_auto (StrataInterner) scratch = { 0 };

  if (ledger == NULL || !strata_ledger_credit_positions (ledger, get_row, &scratch, request->cancellable, error))
    return NULL;
  return strata_ledger_finish (ledger, row_kind, flags);
}

static guint32
get_line_row (StrataLedger *ledger, guint32 position, gpointer scratch)
{
  guint64 key = (guint64) strata_ledger_get_line_id (ledger, position) << 32 | ledger->tally->places[position].function;

  return strata_ledger_get_row (ledger, STRATA_NONE, STRATA_CODE_LINE, key, position);
}

StrataTable *
strata_compute_lines (const StrataViewRequest *request, GError **error)
{
  return rank (request, get_line_row, &strata_line_rows, STRATA_LEDGER_FLAT, error);
}

/* Where a reader knows no address, its line is the finest that there is. */
static guint32
get_instruction_row (StrataLedger *ledger, guint32 position, gpointer instructions)
{
  const StrataPlace *place = &ledger->tally->places[position];
  StrataFunctionKind kind = strata_paths_function (ledger->paths, place->function)->kind;

  if (kind == STRATA_FUNCTION_OBJECT || kind == STRATA_FUNCTION_ARTIFICIAL
      || strata_paths_is_wrapper (ledger->paths, place->node))
    return get_line_row (ledger, position, NULL);

  guint64 offset = strata_paths_find_instruction (ledger->paths, place->node);
  if (kind == STRATA_FUNCTION_NAMED && offset == 0)
    return get_line_row (ledger, position, NULL);

  guint64 line = strata_ledger_get_line_id (ledger, position);
  return strata_ledger_get_row (ledger, STRATA_NONE, STRATA_CODE_INSTRUCTION,
                                strata_interner_add (instructions, line << 32 | place->function, offset), position);
}

StrataTable *
strata_compute_pcs (const StrataViewRequest *request, GError **error)
{
  return rank (request, get_instruction_row, &strata_instruction_rows, STRATA_LEDGER_FLAT, error);
}

static guint32
get_object_row (StrataLedger *ledger, guint32 position, gpointer scratch)
{
  guint32 object = strata_paths_get_function_object (ledger->paths, ledger->tally->places[position].function);

  return strata_ledger_get_row (ledger, STRATA_NONE, STRATA_CODE_OBJECT, object, position);
}

StrataTable *
strata_compute_objects (const StrataViewRequest *request, GError **error)
{
  return rank (request, get_object_row, &strata_object_rows, STRATA_LEDGER_NO_ATTRIBUTES, error);
}
