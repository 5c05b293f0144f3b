/* The program's structure: objects, files, functions, loops and lines, each summed over all its callers. */
#include "analysis/code/ledger.h"
#include "analysis/code/views.h"

typedef struct
{
  guint32 *function_rows; /* by function: its row plus 1, once it is known */
  guint32 *containers;    /* by position: the row of its function or innermost loop */
} Structure;

static guint32
get_function_row (StrataLedger *ledger, Structure *structure, guint32 position)
{
  guint32 function = ledger->tally->places[position].function;

  if (structure->function_rows[function] == 0)
    {
      guint32 file = strata_ledger_get_file_id (ledger, strata_paths_get_function_file (ledger->paths, function));
      guint32 object = strata_paths_get_function_object (ledger->paths, function);
      guint32 row = strata_ledger_get_row (ledger, STRATA_NONE, STRATA_CODE_OBJECT, object, position);

      row = strata_ledger_get_row (ledger, row, STRATA_CODE_FILE, file, position);
      structure->function_rows[function] = strata_ledger_get_function_row (ledger, row, position) + 1;
    }
  return structure->function_rows[function] - 1;
}

static void
add_position (StrataLedger *ledger, Structure *structure, guint32 position)
{
  const StrataPlace *place = &ledger->tally->places[position];
  guint32 function = get_function_row (ledger, structure, position);
  guint32 container = place->call == position ? function : structure->containers[place->parent];

  if (place->call != position && strata_paths_get_scope (ledger->paths, place->node) != STRATA_SCOPE_STATEMENT)
    container = strata_ledger_get_scope_row (ledger, container, position);
  structure->containers[position] = container;

  if (container != function)
    {
      strata_ledger_add_exclusive (ledger, container, position);
      strata_ledger_add_inclusive (ledger, container, position, place->end);
    }
  for (guint32 row = function; row != STRATA_NONE; row = ledger->parents[row])
    {
      strata_ledger_add_exclusive (ledger, row, position);
      strata_ledger_add_inclusive (ledger, row, position, place->end);
    }
}

static guint32
get_line_row (StrataLedger *ledger, guint32 position, gpointer data)
{
  const Structure *structure = data;
  const char *file;
  guint line;

  if (!strata_paths_get_line (ledger->paths, ledger->tally->places[position].node, &file, &line))
    return STRATA_NONE;
  return strata_ledger_get_row (ledger, structure->containers[position], STRATA_CODE_LINE,
                                strata_ledger_get_line_id (ledger, position), position);
}

StrataTable *
strata_compute_flat (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataLedger) ledger = strata_ledger_new (request, error);

  if (ledger == NULL)
    return NULL;

  g_autofree guint32 *function_rows = g_new0 (guint32, strata_paths_get_n_functions (ledger->paths));
  g_autofree guint32 *containers = g_new0 (guint32, ledger->tally->n_places);
  Structure structure = { function_rows, containers };
  for (guint32 position = 1; position < ledger->tally->n_places; position++)
    if (strata_tally_is_listed (ledger->tally, position))
      add_position (ledger, &structure, position);
  if (!strata_ledger_credit_positions (ledger, get_line_row, &structure, request->cancellable, error))
    return NULL;
  return strata_ledger_finish (ledger, &strata_structure_rows,
                               STRATA_LEDGER_TREE | STRATA_LEDGER_SORT_INCLUSIVE | STRATA_LEDGER_NO_ATTRIBUTES);
}
