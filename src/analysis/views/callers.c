/* The callers and callees of a fragment of a stack. Where the fragment occurs more than once in a stack, only the
 * innermost occurrence counts, so that either list adds up to the fragment's inclusive value. */
#include "analysis/code/subject.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

/* Returns the row for the events whose innermost occurrence of the fragment is called from the position @outside and
 * reaches the position @last. @next is the call made from there, or 0 if the events end there. */
typedef guint32 (*RowOfOccurrence) (StrataCodeTableBuilder *builder, guint32 outside, guint32 last, guint32 next);

/* If the fragment ends at the call at @position, the call just outside it; else STRATA_NONE. */
static guint32
match (const StrataTreeSums *tree, guint32 position, const GArray *fragment)
{
  for (guint i = fragment->len; i > 0; i--, position = strata_tree_sums_get_caller (tree, position))
    if (tree->positions[position].function != g_array_index (fragment, guint32, i - 1))
      return STRATA_NONE;
  return position;
}

static void
attribute (StrataCodeTableBuilder *builder, const GArray *fragment, RowOfOccurrence get_row)
{
  const StrataTreeSums *tree = builder->tree;
  g_autofree guint32 *outsides = g_new (guint32, tree->n_positions);
  g_autofree guint32 *rows = g_new (guint32, tree->n_positions);

  outsides[0] = rows[0] = STRATA_NONE;
  for (guint32 position = 1; position < tree->n_positions; position++)
    {
      const StrataTreePosition *entry = &tree->positions[position];
      gboolean is_call = entry->call == position;
      guint32 row = rows[entry->parent];

      if (is_call && outsides[entry->parent] != STRATA_NONE)
        row = get_row (builder, outsides[entry->parent], entry->parent, position);
      rows[position] = row;
      outsides[position] = is_call ? match (tree, position, fragment) : outsides[entry->parent];
      if (outsides[position] != STRATA_NONE && strata_tree_sums_has_cost (tree, position))
        row = get_row (builder, outsides[position], position, 0);
      if (row != STRATA_NONE)
        strata_code_table_builder_add_exclusive (builder, row, position);
    }
}

static StrataTable *
compute (const StrataViewRequest *request, RowOfOccurrence get_row, GError **error)
{
  g_autoptr (StrataCodeTableBuilder) builder = strata_code_table_builder_new (request, error);
  guint line;
  g_autoptr (GArray) fragment =
      builder ? strata_subject_resolve (builder, request->selection, FALSE, &line, error) : NULL;

  if (fragment == NULL)
    return NULL;
  attribute (builder, fragment, get_row);

  const StrataTreeSums *tree = builder->tree;
  for (guint32 row = 0; row < builder->data->rows->len && tree->n_slots > 0; row++)
    builder->data->subject_share += (double) builder->exclusive[tree->leading_slot][row]
                                    / (double) strata_tree_sums_get (tree, tree->leading_slot, 0, tree->n_positions);
  return strata_code_table_builder_finish (builder, &strata_function_rows, STRATA_CODE_TABLE_EXCLUSIVE_ONLY);
}

static guint32
get_caller_row (StrataCodeTableBuilder *builder, guint32 outside, guint32 last, guint32 next)
{
  return outside != 0 ? strata_code_table_builder_get_function_row (builder, STRATA_NONE, outside)
                      : strata_code_table_builder_get_row (builder, STRATA_NONE, STRATA_CODE_OUTSIDE, 0, 0);
}

static StrataTable *
compute_callers (const StrataViewRequest *request, GError **error)
{
  return compute (request, get_caller_row, error);
}

const StrataView strata_callers_view = { "callers",
                                         N_ ("Callers"),
                                         STRATA_SECTION_CODE,
                                         STRATA_ALL_KINDS,
                                         compute_callers,
                                         .subject = STRATA_SUBJECT_FUNCTION,
                                         .needs_subject = TRUE };

static guint32
get_callee_row (StrataCodeTableBuilder *builder, guint32 outside, guint32 last, guint32 next)
{
  return next != 0 ? strata_code_table_builder_get_function_row (builder, STRATA_NONE, next)
                   : strata_code_table_builder_get_row (builder, STRATA_NONE, STRATA_CODE_SELF, 0, last);
}

static StrataTable *
compute_callees (const StrataViewRequest *request, GError **error)
{
  return compute (request, get_callee_row, error);
}

const StrataView strata_callees_view = { "callees",
                                         N_ ("Callees"),
                                         STRATA_SECTION_CODE,
                                         STRATA_ALL_KINDS,
                                         compute_callees,
                                         .subject = STRATA_SUBJECT_FUNCTION,
                                         .needs_subject = TRUE };
