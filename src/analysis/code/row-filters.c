#include "analysis/code/row-filters.h"

#include "analysis/code/code-table-private.h"
#include "analysis/stacks/paths-private.h"
#include "base/text.h"
#include "symbols/instructions.h"

/* "TEST('f', 'g')" for some functions, given as guint32. */
static char *
dup_function_test (StrataPaths *paths, const char *test, const guint32 *functions, guint n_functions)
{
  if (n_functions == 1 && *functions == strata_paths_get_function (paths, paths->stackless_node))
    return g_strdup ("STACKID == 0");

  GString *filter = g_string_new (test);
  for (guint i = 0; i < n_functions; i++)
    {
      g_autofree char *name = strata_paths_dup_unique_name (paths, functions[i]);
      g_autofree char *quoted = strata_text_quote (name);

      g_string_append_printf (filter, "%s%s", i == 0 ? "(" : ", ", quoted);
    }
  return g_string_free (g_string_append_c (filter, ')'), FALSE);
}

char *
strata_code_dup_line_filter (const char *file, guint line)
{
  g_autofree char *quoted = strata_text_quote (file);

  return g_strdup_printf ("AT_LINE(%s, %u)", quoted, line);
}

char *
strata_code_dup_instruction_filter (StrataPaths *paths, guint32 function, guint64 offset)
{
  g_autoptr (GString) filter = g_string_new (NULL);
  StrataBinary *binary = strata_paths_get_binary (paths, function);

  for (guint32 i = 0; i < paths->subframes->len; i++)
    {
      const StrataSubframe *subframe = strata_paths_subframe (paths, i);

      if (subframe->function != function || subframe->frame == STRATA_NONE || subframe->wrapper != NULL)
        continue;

      guint64 own = strata_profile_get_frame (paths->profile, subframe->frame)->offset;
      if (own == offset
          || (binary != NULL && own - offset < STRATA_LONGEST_INSTRUCTION
              && strata_binary_find_call_start (binary, own) == offset))
        g_string_append_printf (filter, "%sIN_FRAME(%u)", filter->len > 0 ? " || " : "", subframe->frame);
    }
  return filter->len > 0 ? g_string_free (g_steal_pointer (&filter), FALSE) : NULL;
}

static void
require_line (GString *filter, StrataPaths *paths, guint32 node)
{
  const char *file;
  guint line;
  g_autofree char *test =
      strata_paths_get_line (paths, node, &file, &line) ? strata_code_dup_line_filter (file, line) : NULL;

  if (test != NULL)
    g_string_append_printf (filter, " && %s", test);
}

/* A loop shares its line with statements outside it, so it is selected by its frames. */
static void
require_scope (GString *filter, StrataPaths *paths, guint32 node)
{
  const StrataSubframe *own = strata_paths_subframe (paths, strata_paths_node (paths, node)->subframe);
  const char *separator = " && (";

  for (guint32 i = 0; i < paths->subframes->len; i++)
    {
      const StrataSubframe *subframe = strata_paths_subframe (paths, i);

      if (subframe->scope == own->scope && subframe->line == own->line && g_strcmp0 (subframe->file, own->file) == 0)
        {
          g_string_append_printf (filter, "%sIN_FRAME(%u)", separator, subframe->frame);
          separator = " || ";
        }
    }
  g_string_append_c (filter, ')');
}

/* Takes over the test @functions, and adds to it the lines, loops and call sites of a row and of the rows above it. */
static char *
narrow (const StrataTable *table, guint32 index, char *functions)
{
  g_autofree char *start = functions;
  GString *filter = g_string_new (start);
  StrataPaths *paths = strata_code_describe_row (table, index).paths;

  for (; index != STRATA_NONE; index = table->parents != NULL ? table->parents[index] : STRATA_NONE)
    {
      const StrataCodeRow *row = strata_code_table_get_row (table, index);

      if (row->type == STRATA_CODE_LINE)
        require_line (filter, paths, row->node);
      if (row->type == STRATA_CODE_SCOPE)
        require_scope (filter, paths, row->node);
      if (row->call_site != STRATA_NONE)
        require_line (filter, paths, row->call_site);
    }
  return g_string_free (filter, FALSE);
}

char *
strata_code_dup_filter (const StrataTable *table, gint64 key)
{
  StrataRowFacts row = strata_code_describe_row (table, key);
  g_autofree char *object = row.type == STRATA_CODE_OBJECT && row.object ? strata_text_quote (row.object->name) : NULL;

  switch (row.type)
    {
    case STRATA_CODE_FUNCTION:
      return dup_function_test (row.paths, "IN_FUNCTION", &row.function, 1);
    case STRATA_CODE_SELF:
      return dup_function_test (row.paths, "ENDS_WITH", &row.function, 1);
    case STRATA_CODE_LINE:
    case STRATA_CODE_SCOPE:
      return narrow (table, key, dup_function_test (row.paths, "IN_FUNCTION", &row.function, 1));
    case STRATA_CODE_INSTRUCTION:
      return strata_code_dup_instruction_filter (row.paths, row.function,
                                                 strata_paths_find_instruction (row.paths, row.node));
    default:
      return object != NULL ? g_strdup_printf ("IN_OBJECT(%s)", object) : NULL;
    }
}

/* The functions of a row and of those above it, in that order. */
static GArray *
list_functions_upwards (const StrataTable *table, gint64 key)
{
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 index = key; index != STRATA_NONE; index = table->parents[index])
    {
      StrataRowFacts row = strata_code_describe_row (table, index);

      if (row.type == STRATA_CODE_FUNCTION)
        g_array_append_val (functions, row.function);
    }
  return functions;
}

char *
strata_code_dup_top_down_filter (const StrataTable *table, gint64 key)
{
  g_autoptr (GArray) upwards = list_functions_upwards (table, key);
  g_autofree guint32 *path = g_new0 (guint32, upwards->len + 1);
  StrataRowFacts row = strata_code_describe_row (table, key);

  for (guint i = 0; i < upwards->len; i++)
    path[i] = g_array_index (upwards, guint32, upwards->len - 1 - i);

  return narrow (table, key, dup_function_test (row.paths, "UNDER_PATH", path, upwards->len));
}

char *
strata_code_dup_bottom_up_filter (const StrataTable *table, gint64 key)
{
  g_autoptr (GArray) fragment = list_functions_upwards (table, key);

  return narrow (table, key,
                 dup_function_test (strata_code_describe_row (table, key).paths,
                                    fragment->len > 1 ? "HAS_CALLS" : "IN_FUNCTION", (const guint32 *) fragment->data,
                                    fragment->len));
}
