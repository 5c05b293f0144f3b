#include "analysis/filter/stacks.h"

void
filter_stacks_spread (const StrataPaths *paths, guint8 *marks)
{
  for (guint32 node = 1, n_nodes = strata_paths_get_n_nodes (paths); node < n_nodes; node++)
    marks[node] |= marks[strata_paths_get_parent (paths, node)];
}

static gboolean
ends_with (const StrataPaths *paths, const guint64 *symbols, guint32 node, const FilterStep *fragment, guint length)
{
  for (; node != STRATA_ROOT_NODE && length > 0; node = strata_paths_get_parent (paths, node))
    if (strata_paths_is_call (paths, node) && !filter_step_test (&fragment[--length], symbols[node]))
      return FALSE;
  return length == 0;
}

guint8 *
filter_stacks_find_fragment (const StrataPaths *paths, const guint64 *symbols, const FilterStep *fragment, guint length,
                             FilterAnchors anchors)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  g_autofree guint *n_calls = g_new0 (guint, n_nodes);
  guint8 *marks = g_new0 (guint8, n_nodes);

  for (guint32 node = 1; node < n_nodes && length > 0; node++)
    {
      guint32 parent = strata_paths_get_parent (paths, node);
      gboolean is_call = strata_paths_is_call (paths, node);

      n_calls[node] = n_calls[parent] + is_call;
      if (!is_call || (marks[parent] && !(anchors & FILTER_TO_LEAF)))
        marks[node] = marks[parent];
      else if (anchors & FILTER_FROM_ROOT ? n_calls[node] == length : n_calls[node] >= length)
        marks[node] = ends_with (paths, symbols, node, fragment, length);
    }
  return marks;
}

guint64 *
filter_stacks_list_symbols (StrataPaths *paths, char suffix)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  guint64 *symbols = g_new (guint64, n_nodes);
  const char *file;
  guint line;

  for (guint32 node = 0; node < n_nodes; node++)
    if (suffix == 'L')
      symbols[node] = node != STRATA_ROOT_NODE && strata_paths_get_line (paths, node, &file, &line) ? line : 0;
    else if (suffix == 'I')
      symbols[node] = strata_paths_get_frame (paths, node);
    else if (suffix == 'P')
      symbols[node] = filter_function_number (paths, strata_paths_get_part (paths, node));
    else
      symbols[node] = filter_function_number (paths, strata_paths_get_function (paths, node));
  return symbols;
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b) - (*(const guint64 *) a < *(const guint64 *) b);
}

FilterStep
filter_set_of (guint64 *values, gsize length)
{
  qsort (values, length, sizeof *values, compare_numbers);
  return (FilterStep){ FILTER_STEP_MEMBER, .number = length, .data = values };
}

void
filter_emit_stack_test (FilterCompiler *compiler, const char *property, const guint8 *marks)
{
  guint32 n_stacks = compiler->profile->stacks.len;
  guint8 *table = g_new (guint8, n_stacks);

  for (guint32 stack = 0; stack < n_stacks; stack++)
    table[stack] = marks[strata_paths_get_node (compiler->paths, stack)];
  filter_emit_property (compiler, property);
  filter_emit_test (compiler, FILTER_STEP_TABLE, table, n_stacks);
}
