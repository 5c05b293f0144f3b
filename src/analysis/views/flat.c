/* The program's structure: objects, files, functions, loops and lines, each summed over all its callers. */
#include "analysis/code/code-table-builder.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  guint32 *function_rows; /* by function: its row plus 1, once it is known */
  guint32 *containers;    /* by position: the row of its function or innermost loop */
} Structure;

static guint32
get_function_row (StrataCodeTableBuilder *builder, Structure *structure, guint32 position)
{
  guint32 function = builder->tree->positions[position].function;

  if (structure->function_rows[function] == 0)
    {
      guint32 file =
          strata_code_table_builder_get_file_id (builder, strata_paths_get_function_file (builder->paths, function));
      guint32 object = strata_paths_get_function_object (builder->paths, function);
      guint32 row = strata_code_table_builder_get_row (builder, STRATA_NONE, STRATA_CODE_OBJECT, object, position);

      row = strata_code_table_builder_get_row (builder, row, STRATA_CODE_FILE, file, position);
      structure->function_rows[function] = strata_code_table_builder_get_function_row (builder, row, position) + 1;
    }
  return structure->function_rows[function] - 1;
}

static void
add_position (StrataCodeTableBuilder *builder, Structure *structure, guint32 position)
{
  const StrataTreePosition *entry = &builder->tree->positions[position];
  guint32 function = get_function_row (builder, structure, position);
  guint32 container = entry->call == position ? function : structure->containers[entry->parent];

  if (entry->call != position && strata_paths_get_scope (builder->paths, entry->node) != STRATA_SCOPE_STATEMENT)
    container = strata_code_table_builder_get_scope_row (builder, container, position);
  structure->containers[position] = container;

  if (container != function)
    {
      strata_code_table_builder_add_exclusive (builder, container, position);
      strata_code_table_builder_add_inclusive (builder, container, position, entry->end);
    }
  for (guint32 row = function; row != STRATA_NONE; row = builder->parents[row])
    {
      strata_code_table_builder_add_exclusive (builder, row, position);
      strata_code_table_builder_add_inclusive (builder, row, position, entry->end);
    }
}

static guint32
get_line_row (StrataCodeTableBuilder *builder, guint32 position, gpointer data)
{
  const Structure *structure = data;
  const char *file;
  guint line;

  if (!strata_paths_get_line (builder->paths, builder->tree->positions[position].node, &file, &line))
    return STRATA_NONE;
  return strata_code_table_builder_get_row (builder, structure->containers[position], STRATA_CODE_LINE,
                                            strata_code_table_builder_get_line_id (builder, position), position);
}

static StrataTable *
compute_flat (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataCodeTableBuilder) builder = strata_code_table_builder_new (request, error);

  if (builder == NULL)
    return NULL;

  g_autofree guint32 *function_rows = g_new0 (guint32, strata_paths_get_n_functions (builder->paths));
  g_autofree guint32 *containers = g_new0 (guint32, builder->tree->n_positions);
  Structure structure = { function_rows, containers };
  for (guint32 position = 1; position < builder->tree->n_positions; position++)
    if (strata_tree_sums_is_listed (builder->tree, position))
      add_position (builder, &structure, position);
  if (!strata_code_table_builder_credit_positions (builder, get_line_row, &structure, request->cancellable, error))
    return NULL;
  return strata_code_table_builder_finish (builder, &strata_structure_rows,
                                           STRATA_CODE_TABLE_TREE | STRATA_CODE_TABLE_SORT_INCLUSIVE
                                               | STRATA_CODE_TABLE_NO_ATTRIBUTES);
}

const StrataView strata_flat_view = { "flat",           N_ ("Flat"),  STRATA_SECTION_CODE,
                                      STRATA_ALL_KINDS, compute_flat, .use = STRATA_VIEW_RARE };
