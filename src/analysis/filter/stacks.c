#include "analysis/filter/stacks.h"

static const struct
{
  const char *name;
  const char *property;
} stack_names[] = { { "STACK", "STACKID" }, { "USTACK", ".USTACK" }, { "XSTACK", ".XSTACK" }, { "MSTACK", ".MSTACK" } };

const char *
filter_stacks_find_property (const FilterNode *node, char *suffix)
{
  for (guint i = 0; i < G_N_ELEMENTS (stack_names) && node->type == FILTER_NODE_NAME; i++)
    {
      gsize length = strlen (stack_names[i].name);

      if (g_ascii_strncasecmp (node->text, stack_names[i].name, length) != 0)
        continue;
      *suffix = g_ascii_toupper (node->text[length]);
      if (*suffix == '\0' || ((*suffix == 'L' || *suffix == 'I') && node->text[length + 1] == '\0'))
        return stack_names[i].property;
    }
  return NULL;
}

gboolean
filter_is_stack (const FilterNode *node)
{
  char suffix;

  return filter_stacks_find_property (node, &suffix) != NULL;
}

gboolean
filter_is_stack_of_lines (const FilterNode *node)
{
  char suffix;

  return filter_stacks_find_property (node, &suffix) != NULL && suffix == 'L';
}

/* Marks, in place, every node that lies under a marked one. */
static void
mark_descendants (const StrataPaths *paths, guint8 *marks)
{
  for (guint32 node = 1, n_nodes = strata_paths_get_n_nodes (paths); node < n_nodes; node++)
    marks[node] |= marks[strata_paths_get_parent (paths, node)];
}

static gboolean
ends_with (const StrataPaths *paths, const guint64 *numbers, guint32 node, const FilterStep *fragment, guint length)
{
  for (; node != STRATA_ROOT_NODE && length > 0; node = strata_paths_get_parent (paths, node))
    if (strata_paths_is_call (paths, node) && !filter_step_test (&fragment[--length], numbers[node]))
      return FALSE;
  return length == 0;
}

guint8 *
filter_stacks_find_fragment (const StrataPaths *paths, const guint64 *numbers, const FilterStep *fragment, guint length,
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
        marks[node] = ends_with (paths, numbers, node, fragment, length);
    }
  return marks;
}

guint64 *
filter_stacks_list_numbers (StrataPaths *paths, char suffix)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  guint64 *numbers = g_new (guint64, n_nodes);
  const char *file;
  guint line;

  for (guint32 node = 0; node < n_nodes; node++)
    if (suffix == 'L')
      numbers[node] = node != STRATA_ROOT_NODE && strata_paths_get_line (paths, node, &file, &line) ? line : 0;
    else if (suffix == 'I')
      numbers[node] = strata_paths_get_frame (paths, node);
    else if (suffix == 'P')
      numbers[node] = filter_function_number (paths, strata_paths_get_part (paths, node));
    else
      numbers[node] = filter_function_number (paths, strata_paths_get_function (paths, node));
  return numbers;
}

void
filter_emit_stack_test (FilterEmitter *emitter, const char *property, const guint8 *marks)
{
  g_assert (emitter->paths != NULL);

  guint32 n_stacks = emitter->profile->stacks.len;
  guint8 *table = g_new (guint8, n_stacks);

  for (guint32 stack = 0; stack < n_stacks; stack++)
    table[stack] = marks[strata_paths_get_node (emitter->paths, stack)];
  filter_emit_property (emitter, property);
  filter_emit_test (emitter, FILTER_STEP_TABLE, table, n_stacks);
}

guint8 *
filter_stacks_find_leaves (const StrataPaths *paths, const guint64 *numbers, const FilterStep *set, gboolean inside)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  guint8 *marks = g_new0 (guint8, n_nodes);

  for (guint32 node = 0; node < n_nodes; node++)
    marks[node] = filter_step_test (set, numbers[node]) == inside;
  return marks;
}

guint8 *
filter_stacks_find_some (const StrataPaths *paths, const guint64 *numbers, const FilterStep *set, gboolean inside)
{
  guint8 *marks = filter_stacks_find_leaves (paths, numbers, set, inside);

  mark_descendants (paths, marks);
  return marks;
}

guint8 *
filter_stacks_find_all (const StrataPaths *paths, const guint64 *numbers, const FilterStep *set)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  guint8 *marks = memset (g_malloc (n_nodes), set->number > 0, n_nodes);

  for (gsize i = 0; i < set->number && memchr (marks, TRUE, n_nodes) != NULL; i++)
    {
      FilterStep one = { FILTER_STEP_MEMBER, .number = 1, .data = (guint64 *) set->data + i };
      g_autofree guint8 *found = filter_stacks_find_some (paths, numbers, &one, TRUE);

      for (guint32 node = 0; node < n_nodes; node++)
        marks[node] &= found[node];
    }
  return marks;
}
