#include "analysis/code/code-rows.h"

#include "analysis/code/row-filters.h"
#include "analysis/stacks/paths-private.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

static char *
dup_file_name (const char *path)
{
  g_autofree char *name = path != NULL ? g_path_get_basename (path) : NULL;

  return strata_text_from_bytes (name != NULL ? name : "<unknown file>");
}

static char *
dup_position (StrataPaths *paths, guint32 node)
{
  const char *file = NULL;
  guint line = 0;

  strata_paths_get_line (paths, node, &file, &line);

  g_autofree char *name = dup_file_name (file);
  return line > 0 ? g_strdup_printf ("%s:%u", name, line) : g_strdup ("<unknown line>");
}

static char *
dup_scope_name (const StrataRowFacts *row)
{
  g_autofree char *position = dup_position (row->paths, row->node);
  const char *written_in =
      strata_profile_get_frame (row->paths->profile, strata_paths_get_frame (row->paths, row->node))->function;
  StrataScope scope = strata_paths_get_scope (row->paths, row->node);

  if (scope == STRATA_SCOPE_LOOP)
    return g_strdup_printf (_ ("loop at %s"), position);
  if (scope != STRATA_SCOPE_REGION)
    return g_steal_pointer (&position);
  if (written_in != NULL && g_strcmp0 (written_in, strata_paths_function (row->paths, row->function)->raw_name) != 0)
    return g_strdup (written_in);
  return g_strdup_printf (_ ("inlined from %s"), position);
}

static char *
dup_line_name (const StrataRowFacts *row, const char *prefix)
{
  const char *file;
  guint line;

  if (!strata_paths_get_line (row->paths, row->node, &file, &line))
    return g_strdup (prefix);

  g_autofree char *name = dup_file_name (file);
  return g_strdup_printf ("%s, line %u in \"%s\"", prefix, line, name);
}

static char *
dup_instruction_name (const StrataRowFacts *row)
{
  g_autofree char *prefix = strata_paths_dup_instruction_name (row->paths, row->node);

  return dup_line_name (row, prefix);
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  StrataRowFacts row = strata_code_describe_row (table, key);

  switch (row.type)
    {
    case STRATA_CODE_SCOPE:
      return dup_scope_name (&row);
    case STRATA_CODE_LINE:
      return dup_line_name (&row, strata_paths_get_function_name (row.paths, row.function));
    case STRATA_CODE_INSTRUCTION:
      return dup_instruction_name (&row);
    case STRATA_CODE_FILE:
      return dup_file_name (strata_paths_get_function_file (row.paths, row.function));
    case STRATA_CODE_OBJECT:
      return g_strdup (row.object != NULL ? row.object->name : "<Unknown>");
    case STRATA_CODE_OUTSIDE:
      return g_strdup ("<Total>");
    case STRATA_CODE_SELF:
      return g_strdup ("<Self>");
    default:
      return g_strdup (strata_paths_get_function_name (row.paths, row.function));
    }
}

/* The kernel's code is marked as perf marks it. */
static char *
dup_label (const StrataTable *table, gint64 key)
{
  StrataRowFacts row = strata_code_describe_row (table, key);
  g_autofree char *name = dup_name (table, key);
  gboolean is_marked = row.type == STRATA_CODE_FUNCTION && row.object != NULL && row.object->is_kernel && *name != '[';

  return is_marked ? g_strconcat (name, " [k]", NULL) : g_steal_pointer (&name);
}

static gboolean
has_labels (const StrataTable *table)
{
  return strata_table_get_profile (table)->has_kernel_code;
}

/* The program's own name is left out, because two runs may name their programs differently. */
static char *
dup_identity (const StrataTable *table, gint64 key)
{
  StrataRowFacts row = strata_code_describe_row (table, key);
  const char *object = row.object != NULL && !row.object->is_program ? row.object->name : "";
  g_autofree char *name = NULL;

  if (row.type == STRATA_CODE_OBJECT)
    return g_strdup (row.object != NULL ? object : "<Unknown>");
  if (row.type == STRATA_CODE_FUNCTION)
    name = strata_paths_dup_name_as (row.paths, row.function, STRATA_NAMES_LONG);
  else
    name = dup_name (table, key);
  return g_strconcat (name, "\n", row.type != STRATA_CODE_SELF ? object : "", NULL);
}

static char *
dup_location (const StrataTable *table, gint64 key)
{
  StrataRowFacts row = strata_code_describe_row (table, key);

  if (row.type == STRATA_CODE_OBJECT || row.type == STRATA_CODE_OUTSIDE)
    return NULL;
  if (row.type == STRATA_CODE_SCOPE || row.type == STRATA_CODE_LINE || row.type == STRATA_CODE_INSTRUCTION)
    return strata_paths_dup_location (row.paths, row.node);
  return strata_paths_dup_unique_name (row.paths, row.function);
}

/* Nodes are made in the order of the stacks, so the first stack whose node is at least the row's is the one that made
 * the row's node. */
static guint32
get_stack (const StrataTable *table, gint64 key)
{
  StrataRowFacts row = strata_code_describe_row (table, key);

  for (guint32 stack = 0; stack < row.paths->profile->stacks.len; stack++)
    if (row.paths->stack_nodes[stack] >= row.node)
      return stack;
  return STRATA_NONE;
}

const StrataRowKind strata_function_rows = {
  STRATA_SUBJECT_FUNCTION, dup_name, strata_code_dup_filter, dup_identity, NULL, dup_location, .dup_label = dup_label,
  .has_labels = has_labels
};
const StrataRowKind strata_line_rows = { STRATA_SUBJECT_OTHER, dup_name, strata_code_dup_filter,
                                         dup_identity,         NULL,     dup_location };
const StrataRowKind strata_instruction_rows = { STRATA_SUBJECT_OTHER, dup_name, strata_code_dup_filter,
                                                dup_identity,         NULL,     dup_location };
const StrataRowKind strata_object_rows = { STRATA_SUBJECT_OTHER, dup_name, strata_code_dup_filter, dup_identity };
const StrataRowKind strata_structure_rows = {
  STRATA_SUBJECT_FUNCTION, dup_name, strata_code_dup_filter, dup_identity, NULL, dup_location
};
const StrataRowKind strata_top_down_rows = { STRATA_SUBJECT_FUNCTION,
                                             dup_name,
                                             strata_code_dup_top_down_filter,
                                             dup_identity,
                                             get_stack,
                                             dup_location,
                                             .dup_label = dup_label,
                                             .has_labels = has_labels };
const StrataRowKind strata_bottom_up_rows = { STRATA_SUBJECT_FUNCTION,
                                              dup_name,
                                              strata_code_dup_bottom_up_filter,
                                              dup_identity,
                                              NULL,
                                              dup_location,
                                              .dup_label = dup_label,
                                              .has_labels = has_labels };

static char *
dup_object (const StrataTable *table, const StrataColumn *column, guint index)
{
  StrataRowFacts row = strata_code_describe_row (table, index);

  return row.object != NULL ? g_strdup (row.object->name) : NULL;
}

static char *
dup_call_site (const StrataTable *table, const StrataColumn *column, guint index)
{
  guint32 node = strata_code_table_get_row (table, index)->call_site;

  return node != STRATA_NONE ? dup_position (((const StrataCodeData *) table->data)->paths, node) : NULL;
}

void
strata_code_table_add_attributes (StrataTable *table)
{
  guint row = 0;

  while (row < table->n_rows && strata_code_table_get_row (table, row)->call_site == STRATA_NONE)
    row++;
  if (row < table->n_rows)
    strata_table_add_column (table, "call-site", _ ("Call Site"), STRATA_UNIT_TEXT, STRATA_COLUMN_ATTRIBUTE)->dup_text =
        dup_call_site;
  strata_table_add_column (table, "object", _ ("Object"), STRATA_UNIT_TEXT, STRATA_COLUMN_ATTRIBUTE)->dup_text =
      dup_object;
}
