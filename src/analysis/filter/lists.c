/* IN, SOME IN and ORDERED IN. */
#include "analysis/filter/stacks.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const FilterNode *node; /* NULL for a constant */
  guint64 value;
} Element;

static const struct
{
  const char *name;
  const char *property;
} stack_names[] = { { "STACK", "STACKID" }, { "USTACK", ".USTACK" }, { "XSTACK", ".XSTACK" }, { "MSTACK", ".MSTACK" } };

/* Returns the property that holds the stack, or NULL. *@suffix is 'L' for lines, 'I' for instructions, or 0. */
static const char *
find_stack (const FilterNode *node, char *suffix)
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

  return find_stack (node, &suffix) != NULL;
}

gboolean
filter_is_stack_of_lines (const FilterNode *node)
{
  char suffix;

  return find_stack (node, &suffix) != NULL && suffix == 'L';
}

static gboolean
flatten (FilterCompiler *compiler, const FilterNode *node, GArray *elements)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint64));
  gboolean is_constant;
  guint64 value;

  if (node->type == FILTER_NODE_LIST)
    for (guint i = 0; i < node->children->len && flatten (compiler, filter_node_child (node, i), elements); i++)
      continue;
  else if (filter_is_list_call (node))
    filter_expand_list_call (compiler, node, numbers);
  else if (filter_try_constant (compiler, node, &is_constant, &value))
    g_array_append_vals (elements, &(Element){ is_constant ? NULL : node, value }, 1);

  for (guint i = 0; i < numbers->len; i++)
    g_array_append_vals (elements, &(Element){ NULL, g_array_index (numbers, guint64, i) }, 1);
  return compiler->source->error == NULL;
}

/* The constants among @elements, in new memory. */
static FilterStep
gather_constants (const GArray *elements)
{
  guint64 *values = g_new (guint64, elements->len + 1);
  gsize n = 0;

  for (guint i = 0; i < elements->len; i++)
    if (g_array_index (elements, Element, i).node == NULL)
      values[n++] = g_array_index (elements, Element, i).value;
  return filter_set_of (values, n);
}

static guint8 *
find_ordered (const StrataPaths *paths, const guint64 *symbols, GArray *elements)
{
  g_autofree FilterStep *fragment = g_new (FilterStep, elements->len);

  for (guint i = 0; i < elements->len; i++)
    fragment[i] = filter_set_of (&g_array_index (elements, Element, i).value, 1);
  return filter_stacks_find_fragment (paths, symbols, fragment, elements->len, 0);
}

/* The nodes whose symbol is in @set, or those whose symbol is not. */
static guint8 *
mark_nodes (const StrataPaths *paths, const guint64 *symbols, const FilterStep *set, gboolean inside)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  guint8 *marks = g_new (guint8, n_nodes);

  for (guint32 node = 0; node < n_nodes; node++)
    marks[node] = filter_step_test (set, symbols[node]) == inside;
  return marks;
}

static guint8 *
find_some (const StrataPaths *paths, const guint64 *symbols, const FilterStep *set, gboolean inside)
{
  guint8 *marks = mark_nodes (paths, symbols, set, inside);

  filter_stacks_spread (paths, marks);
  return marks;
}

static guint8 *
find_all (const StrataPaths *paths, const guint64 *symbols, const FilterStep *set)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  guint8 *marks = memset (g_malloc (n_nodes), set->number > 0, n_nodes);

  for (gsize i = 0; i < set->number && memchr (marks, TRUE, n_nodes) != NULL; i++)
    {
      FilterStep one = { FILTER_STEP_MEMBER, .number = 1, .data = (guint64 *) set->data + i };
      g_autofree guint8 *found = find_some (paths, symbols, &one, TRUE);

      for (guint32 node = 0; node < n_nodes; node++)
        marks[node] &= found[node];
    }
  return marks;
}

static gboolean
compile_stack_membership (FilterCompiler *compiler, const FilterNode *node, guint stack_side)
{
  const FilterNode *other = filter_node_child (node, 1 - stack_side);
  g_autoptr (GArray) elements = g_array_new (FALSE, FALSE, sizeof (Element));
  char suffix = 0;
  const char *property = find_stack (filter_node_child (node, stack_side), &suffix);

  if (!flatten (compiler, other, elements))
    return FALSE;

  FilterStep set = gather_constants (elements);
  G_GNUC_UNUSED g_autofree guint64 *owned = set.data;
  if (set.number < elements->len)
    return filter_source_fail (compiler->source, other->at, _ ("A stack can be tested only for FNAME() or numbers."));
  if (stack_side == 0 && node->type == FILTER_NODE_ORDERED_IN)
    return filter_source_fail (compiler->source, node->at, _ ("Write the stack to the right of ORDERED IN."));

  StrataPaths *paths = filter_get_paths (compiler);
  g_autofree guint64 *symbols = filter_stacks_list_symbols (paths, suffix);
  gboolean within = node->type == FILTER_NODE_IN && stack_side == 0;
  g_autofree guint8 *marks = NULL;
  if (node->type == FILTER_NODE_ORDERED_IN)
    marks = find_ordered (paths, symbols, elements);
  else if (node->type == FILTER_NODE_SOME_IN || within)
    marks = find_some (paths, symbols, &set, !within);
  else
    marks = find_all (paths, symbols, &set);

  for (guint32 i = 0; within && i < strata_paths_get_n_nodes (paths); i++)
    marks[i] = !marks[i];
  filter_emit_stack_test (compiler, property, marks);
  return TRUE;
}

static gboolean
compile_element (FilterCompiler *compiler, const FilterNode *where, const GArray *elements, guint index)
{
  const Element *element = &g_array_index (elements, Element, index);
  FilterNode number = { FILTER_NODE_NUMBER, where->at, .number = element->value };

  compiler->effort++;
  return filter_compile (compiler, element->node != NULL ? element->node : &number);
}

/* Joins “left[i] == right[j]” by @op to the value on the stack. */
static gboolean
join_equality (FilterCompiler *compiler, const FilterNode *node, GArray *const *sides, guint i, guint j,
               FilterOperator op)
{
  if (!compile_element (compiler, node, sides[0], i) || !compile_element (compiler, node, sides[1], j))
    return FALSE;
  filter_emit_operator (compiler, FILTER_EQUAL);
  filter_emit_operator (compiler, op);
  return TRUE;
}

static gboolean
compile_ordered (FilterCompiler *compiler, const FilterNode *node, GArray *const *sides)
{
  filter_emit_constant (compiler, FALSE);
  for (guint start = 0; sides[0]->len > 0 && start + sides[0]->len <= sides[1]->len; start++)
    {
      filter_emit_constant (compiler, TRUE);
      for (guint i = 0; i < sides[0]->len; i++)
        if (!join_equality (compiler, node, sides, i, start + i, FILTER_AND))
          return FALSE;
      filter_emit_operator (compiler, FILTER_OR);
    }
  return TRUE;
}

static gboolean
compile_unordered (FilterCompiler *compiler, const FilterNode *node, GArray *const *sides)
{
  if (sides[0]->len == 0)
    filter_emit_constant (compiler, FALSE);
  for (guint i = 0; i < sides[0]->len; i++)
    {
      if (!compile_element (compiler, node, sides[0], i))
        return FALSE;

      FilterStep set = gather_constants (sides[1]);
      filter_emit_test (compiler, set.type, set.data, set.number);
      for (guint j = 0; j < sides[1]->len; j++)
        if (g_array_index (sides[1], Element, j).node != NULL
            && !join_equality (compiler, node, sides, i, j, FILTER_OR))
          return FALSE;
      if (i > 0)
        filter_emit_operator (compiler, node->type == FILTER_NODE_IN ? FILTER_AND : FILTER_OR);
    }
  return TRUE;
}

/* Returns FALSE, and emits nothing, unless @elements are all constants. */
static gboolean
emit_leaf_test (FilterCompiler *compiler, const GArray *elements)
{
  FilterStep set = gather_constants (elements);
  G_GNUC_UNUSED g_autofree guint64 *owned = set.data;

  if (set.number < elements->len)
    return FALSE;

  StrataPaths *paths = filter_get_paths (compiler);
  g_autofree guint64 *symbols = filter_stacks_list_symbols (paths, 0);
  g_autofree guint8 *marks = mark_nodes (paths, symbols, &set, TRUE);
  filter_emit_stack_test (compiler, "STACKID", marks);
  return TRUE;
}

gboolean
filter_compile_membership (FilterCompiler *self, const FilterNode *node)
{
  const FilterNode *left = filter_node_child (node, 0), *right = filter_node_child (node, 1);

  if (filter_is_named (left))
    return filter_compile_named (self, left, FILTER_EQUAL, right);
  if (filter_is_stack (left) || filter_is_stack (right))
    return compile_stack_membership (self, node, filter_is_stack (right));

  g_autoptr (GArray) left_elements = g_array_new (FALSE, FALSE, sizeof (Element));
  g_autoptr (GArray) right_elements = g_array_new (FALSE, FALSE, sizeof (Element));
  if (!flatten (self, left, left_elements) || !flatten (self, right, right_elements))
    return FALSE;

  if (filter_node_is (left, FILTER_NODE_NAME, "LEAF") && emit_leaf_test (self, right_elements))
    return TRUE;

  /* SOME IN works either way round, and the right side costs the same however long it is. */
  gboolean swap = node->type == FILTER_NODE_SOME_IN && left_elements->len > right_elements->len;
  GArray *sides[] = { swap ? right_elements : left_elements, swap ? left_elements : right_elements };
  return (node->type == FILTER_NODE_ORDERED_IN ? compile_ordered : compile_unordered) (self, node, sides);
}
