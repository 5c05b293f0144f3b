/* The callers and callees of a fragment of a stack. Where the fragment occurs more than once in a stack, only the
 * innermost occurrence counts, so that either list adds up to the fragment's inclusive value. */
#include "analysis/code/subject.h"
#include "analysis/code/views.h"

/* The row that gets the events whose innermost occurrence of the fragment ends at a call, and goes on to @next:
 * the call that it makes, or 0 if the events end there. */
typedef guint32 (*RowOfOccurrence) (StrataLedger *ledger, guint32 outside, guint32 last, guint32 next);

/* If the fragment ends at the call at @position, the call just outside it; else STRATA_NONE. */
static guint32
match (const StrataTally *tally, guint32 position, const GArray *fragment)
{
  for (guint i = fragment->len; i > 0; i--, position = strata_tally_get_caller (tally, position))
    if (tally->places[position].function != g_array_index (fragment, guint32, i - 1))
      return STRATA_NONE;
  return position;
}

static void
attribute (StrataLedger *ledger, const GArray *fragment, RowOfOccurrence get_row)
{
  const StrataTally *tally = ledger->tally;
  g_autofree guint32 *outsides = g_new (guint32, tally->n_places);
  g_autofree guint32 *rows = g_new (guint32, tally->n_places);

  outsides[0] = rows[0] = STRATA_NONE;
  for (guint32 position = 1; position < tally->n_places; position++)
    {
      const StrataPlace *place = &tally->places[position];
      gboolean is_call = place->call == position;
      guint32 row = rows[place->parent];

      if (is_call && outsides[place->parent] != STRATA_NONE)
        row = get_row (ledger, outsides[place->parent], place->parent, position);
      rows[position] = row;
      outsides[position] = is_call ? match (tally, position, fragment) : outsides[place->parent];
      if (outsides[position] != STRATA_NONE && strata_tally_has_cost (tally, position))
        row = get_row (ledger, outsides[position], position, 0);
      if (row != STRATA_NONE)
        strata_ledger_add_exclusive (ledger, row, position);
    }
}

static StrataTable *
compute (const StrataViewRequest *request, RowOfOccurrence get_row, GError **error)
{
  g_autoptr (StrataLedger) ledger = strata_ledger_new (request, error);
  guint line;
  g_autoptr (GArray) fragment =
      ledger ? strata_subject_resolve (ledger, request->selection, FALSE, &line, error) : NULL;

  if (fragment == NULL)
    return NULL;
  attribute (ledger, fragment, get_row);

  const StrataTally *tally = ledger->tally;
  for (guint32 row = 0; row < ledger->data->rows->len && tally->n_slots > 0; row++)
    ledger->data->subject_share += (double) ledger->exclusive[tally->leading_slot][row]
                                   / (double) strata_tally_sum (tally, tally->leading_slot, 0, tally->n_places);
  return strata_ledger_finish (ledger, &strata_function_rows, STRATA_LEDGER_EXCLUSIVE_ONLY);
}

static guint32
get_caller_row (StrataLedger *ledger, guint32 outside, guint32 last, guint32 next)
{
  return outside != 0 ? strata_ledger_get_function_row (ledger, STRATA_NONE, outside)
                      : strata_ledger_get_row (ledger, STRATA_NONE, STRATA_CODE_OUTSIDE, 0, 0);
}

StrataTable *
strata_compute_callers (const StrataViewRequest *request, GError **error)
{
  return compute (request, get_caller_row, error);
}

static guint32
get_callee_row (StrataLedger *ledger, guint32 outside, guint32 last, guint32 next)
{
  return next != 0 ? strata_ledger_get_function_row (ledger, STRATA_NONE, next)
                   : strata_ledger_get_row (ledger, STRATA_NONE, STRATA_CODE_SELF, 0, last);
}

StrataTable *
strata_compute_callees (const StrataViewRequest *request, GError **error)
{
  return compute (request, get_callee_row, error);
}
