/* The top-down tree: a row for each path of functions, with the loops and statements that the reader has named. */
#include "analysis/code/code-table-builder.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

/* Returns the row that the position's own cost goes to, and sets in @containers the row that its children go under. A
 * statement has no children: its calls are shown beside it. */
static guint32
add_position (StrataCodeTableBuilder *builder, guint32 position, guint32 *containers)
{
  const StrataTreePosition *entry = &builder->tree->positions[position];
  guint32 above = containers[entry->parent], function = containers[entry->call], row;

  if (entry->call == position)
    row = function = containers[position] = strata_code_table_builder_get_call_row (builder, above, position, position);
  else if (strata_paths_get_scope (builder->paths, entry->node) != STRATA_SCOPE_STATEMENT)
    row = containers[position] = strata_code_table_builder_get_scope_row (builder, above, position);
  else
    {
      containers[position] = above;
      if (!strata_tree_sums_has_cost (builder->tree, position))
        return above;
      row = strata_code_table_builder_get_scope_row (builder, above, position);
      strata_code_table_builder_add_exclusive (builder, row, position);
    }

  strata_code_table_builder_add_inclusive (builder, row, position,
                                           row == containers[position] ? entry->end : position + 1);
  strata_code_table_builder_add_exclusive (builder, containers[position], position);
  if (function != containers[position])
    strata_code_table_builder_add_exclusive (builder, function, position);
  return row;
}

static StrataTable *
compute_calltree (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataCodeTableBuilder) builder = strata_code_table_builder_new (request, error);

  if (builder == NULL)
    return NULL;

  g_autofree guint32 *rows = g_new (guint32, builder->tree->n_positions);
  g_autofree guint32 *containers = g_new0 (guint32, builder->tree->n_positions);
  containers[0] = STRATA_NONE;
  for (guint32 position = 1; position < builder->tree->n_positions; position++)
    rows[position] = add_position (builder, position, containers);
  strata_code_table_builder_keep_rows (builder, rows);
  return strata_code_table_builder_finish (builder, &strata_top_down_rows,
                                           STRATA_CODE_TABLE_TREE | STRATA_CODE_TABLE_SORT_INCLUSIVE);
}

const StrataView strata_calltree_view = { "calltree", N_ ("Call Tree"), STRATA_SECTION_CODE, STRATA_ALL_KINDS,
                                          compute_calltree };
