/* The top-down tree: a row for each path of functions, with the loops and statements that the reader has named. */
#include "analysis/code/ledger.h"
#include "analysis/code/views.h"

/* Returns the row that the position's own cost goes to, and sets the row that its children go under. A statement
 * has no children: its calls stand beside it. */
static guint32
add_position (StrataLedger *ledger, guint32 position, guint32 *containers)
{
  const StrataPlace *place = &ledger->tally->places[position];
  guint32 above = containers[place->parent], function = containers[place->call], row;

  if (place->call == position)
    row = function = containers[position] = strata_ledger_get_call_row (ledger, above, position, position);
  else if (strata_paths_get_scope (ledger->paths, place->node) != STRATA_SCOPE_STATEMENT)
    row = containers[position] = strata_ledger_get_scope_row (ledger, above, position);
  else
    {
      containers[position] = above;
      if (!strata_tally_has_cost (ledger->tally, position))
        return above;
      row = strata_ledger_get_scope_row (ledger, above, position);
      strata_ledger_add_exclusive (ledger, row, position);
    }

  strata_ledger_add_inclusive (ledger, row, position, row == containers[position] ? place->end : position + 1);
  strata_ledger_add_exclusive (ledger, containers[position], position);
  if (function != containers[position])
    strata_ledger_add_exclusive (ledger, function, position);
  return row;
}

StrataTable *
strata_compute_calltree (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataLedger) ledger = strata_ledger_new (request, error);

  if (ledger == NULL)
    return NULL;

  g_autofree guint32 *rows = g_new (guint32, ledger->tally->n_places);
  g_autofree guint32 *containers = g_new0 (guint32, ledger->tally->n_places);
  containers[0] = STRATA_NONE;
  for (guint32 position = 1; position < ledger->tally->n_places; position++)
    rows[position] = add_position (ledger, position, containers);
  strata_ledger_keep_rows (ledger, rows);
  return strata_ledger_finish (ledger, &strata_top_down_rows, STRATA_LEDGER_TREE | STRATA_LEDGER_SORT_INCLUSIVE);
}
