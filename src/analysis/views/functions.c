/* The flat lists: functions, lines, instructions and load objects. */
#include "analysis/code/code-table-builder.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

static StrataTable *
compute_functions (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataCodeTableBuilder) builder = strata_code_table_builder_new (request, error);

  if (builder == NULL)
    return NULL;

  const StrataTreeSums *tree = builder->tree;
  g_autofree guint32 *rows = g_new (guint32, tree->n_positions);
  for (guint32 position = 1; position < tree->n_positions; position++)
    {
      rows[position] = STRATA_NONE;
      if (!strata_tree_sums_is_listed (tree, position))
        continue;
      rows[position] = strata_code_table_builder_get_function_row (builder, STRATA_NONE, position);
      strata_code_table_builder_add_exclusive (builder, rows[position], position);
      strata_code_table_builder_add_inclusive (builder, rows[position], position, tree->positions[position].end);
    }
  strata_code_table_builder_keep_rows (builder, rows);
  return strata_code_table_builder_finish (builder, &strata_function_rows, STRATA_CODE_TABLE_FLAT);
}

const StrataView strata_functions_view = { "functions", N_ ("Functions"), STRATA_SECTION_CODE, STRATA_ALL_KINDS,
                                           compute_functions };

static StrataTable *
compute_list (const StrataViewRequest *request, StrataRowOfPosition get_row, const StrataRowKind *row_kind,
              StrataCodeTableFlags flags, GError **error)
{
  g_autoptr (StrataCodeTableBuilder) builder = strata_code_table_builder_new (request, error);
  g_auto (StrataInterner) scratch = { 0 };

  if (builder == NULL
      || !strata_code_table_builder_credit_positions (builder, get_row, &scratch, request->cancellable, error))
    return NULL;
  return strata_code_table_builder_finish (builder, row_kind, flags);
}

static guint32
get_line_row (StrataCodeTableBuilder *builder, guint32 position, gpointer scratch)
{
  guint64 key = (guint64) strata_code_table_builder_get_line_id (builder, position) << 32
                | builder->tree->positions[position].function;

  return strata_code_table_builder_get_row (builder, STRATA_NONE, STRATA_CODE_LINE, key, position);
}

static StrataTable *
compute_lines (const StrataViewRequest *request, GError **error)
{
  return compute_list (request, get_line_row, &strata_line_rows, STRATA_CODE_TABLE_FLAT, error);
}

const StrataView strata_lines_view = { "lines", N_ ("Lines"), STRATA_SECTION_CODE, STRATA_ALL_KINDS, compute_lines };

/* A position without an address gets the row of its line. */
static guint32
get_instruction_row (StrataCodeTableBuilder *builder, guint32 position, gpointer instructions)
{
  const StrataTreePosition *entry = &builder->tree->positions[position];
  StrataFunctionKind kind = strata_paths_function (builder->paths, entry->function)->kind;

  if (kind == STRATA_FUNCTION_OBJECT || kind == STRATA_FUNCTION_ARTIFICIAL
      || strata_paths_is_wrapper (builder->paths, entry->node))
    return get_line_row (builder, position, NULL);

  guint64 offset = strata_paths_find_instruction (builder->paths, entry->node);
  if (kind == STRATA_FUNCTION_NAMED && offset == 0)
    return get_line_row (builder, position, NULL);

  guint64 line = strata_code_table_builder_get_line_id (builder, position);
  return strata_code_table_builder_get_row (builder, STRATA_NONE, STRATA_CODE_INSTRUCTION,
                                            strata_interner_add (instructions, line << 32 | entry->function, offset),
                                            position);
}

static StrataTable *
compute_pcs (const StrataViewRequest *request, GError **error)
{
  return compute_list (request, get_instruction_row, &strata_instruction_rows, STRATA_CODE_TABLE_FLAT, error);
}

const StrataView strata_pcs_view = { "pcs",       N_ ("Instructions"),    STRATA_SECTION_CODE, STRATA_ALL_KINDS,
                                     compute_pcs, .use = STRATA_VIEW_RARE };

static guint32
get_object_row (StrataCodeTableBuilder *builder, guint32 position, gpointer scratch)
{
  guint32 object = strata_paths_get_function_object (builder->paths, builder->tree->positions[position].function);

  return strata_code_table_builder_get_row (builder, STRATA_NONE, STRATA_CODE_OBJECT, object, position);
}

static StrataTable *
compute_objects (const StrataViewRequest *request, GError **error)
{
  return compute_list (request, get_object_row, &strata_object_rows, STRATA_CODE_TABLE_NO_ATTRIBUTES, error);
}

const StrataView strata_objects_view = { "objects",        N_ ("Load Objects"), STRATA_SECTION_CODE,
                                         STRATA_ALL_KINDS, compute_objects,     .use = STRATA_VIEW_RARE };
