#include "analysis/filter/compiler.h"

#include "analysis/filter/ambiguities.h"
#include "analysis/filter/functions.h"
#include "analysis/filter/stacks.h"
#include "analysis/filter/text-properties.h"

#include <glib/gi18n-lib.h>

#define MAX_STEPS 20000

/* Checks @node without leaving any steps. Sets *@is_constant, and if it is constant, *@value. */
static gboolean
try_constant (FilterEmitter *self, const FilterNode *node, gboolean *is_constant, guint64 *value)
{
  guint n_steps = self->program->steps->len;

  if (!filter_compile (self, node))
    return FALSE;
  *is_constant = filter_discard_value (self, n_steps, value);
  return TRUE;
}

/* Calls: their arguments are checked here, and functions.c does the rest */

static gboolean
has_bare_alternatives (const char *pattern)
{
  int depth = 0;

  for (const char *p = pattern; *p != '\0'; p++)
    if (*p == '\\' && p[1] != '\0')
      p++;
    else if (*p == '|' && depth == 0)
      return TRUE;
    else
      depth += (*p == '(' || *p == '[') - (*p == ')' || *p == ']');
  return FALSE;
}

/* gprofng puts the anchors around the pattern without parentheses. */
static gboolean
read_regex (FilterCall *call, const FilterNode *argument)
{
  g_autofree char *whole = g_strconcat ("^", argument->text, "$", NULL);

  if (has_bare_alternatives (argument->text))
    filter_source_caution (
        call->emitter->source,
        _ ("As in gprofng, \"a|b\" matches names that start with a or end with b. For whole names, write \"(a|b)\"."));
  call->regex = g_regex_new (whole, G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  return call->regex != NULL
         || filter_source_fail (call->emitter->source, argument->at,
                                _ ("“%s” is not a regular expression. Write “.*” for any text, and “\\(” for “(”."),
                                argument->text);
}

static gboolean
read_argument (FilterCall *call, const FilterNode *argument, char type)
{
  gboolean is_constant = FALSE;

  call->previous_number = call->number;
  if (type == 'n')
    return try_constant (call->emitter, argument, &is_constant, &call->number) && is_constant;
  if (type == 'p')
    return argument->type == FILTER_NODE_NAME && filter_property_find (argument->text) != NULL;
  return argument->type == FILTER_NODE_STRING && (type == 's' || read_regex (call, argument));
}

static gboolean
read_arguments (FilterCall *call)
{
  const char *types = call->function->arguments;
  guint n_types = strcspn (types, "+"), n_given = call->node->children->len;
  const FilterNode *at = call->node;
  gboolean valid = n_given == n_types || types[n_types] == '+';

  for (guint i = 0; i < n_given && valid; i++)
    {
      at = filter_node_child (call->node, i);
      valid = read_argument (call, at, types[MIN (i, n_types - 1)]);
    }
  call->text = filter_node_child (call->node, 0)->text;
  return valid
         || filter_source_fail (call->emitter->source, at->at, _ ("Write it like this: %s(%s)."), call->function->name,
                                call->function->example);
}

static gboolean
make_call (FilterEmitter *emitter, const FilterNode *node, GArray *numbers)
{
  FilterCall call = { emitter, node, filter_function_find (node) };

  if (call.function == NULL)
    return filter_source_fail (emitter->source, node->at,
                               _ ("There is no test “%s”. Try IN_FUNCTION, IN_OBJECT, AT_LINE or FNAME."), node->text);
  g_assert ((call.function->emit != NULL) != (call.function->expand != NULL));
  if (!read_arguments (&call))
    return FALSE;
  if (call.function->expand != NULL)
    call.function->expand (&call, numbers);
  else
    call.function->emit (&call);
  g_clear_pointer (&call.regex, g_regex_unref);
  return emitter->source->error == NULL;
}

/* Whether @node is FNAME() or another call that stands for a list. */
static gboolean
is_list_call (const FilterNode *node)
{
  const FilterFunction *function = filter_function_find (node);

  return function != NULL && function->expand != NULL;
}

static gboolean
compile_call (FilterEmitter *self, const FilterNode *call)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint64));

  if (!make_call (self, call, numbers))
    return FALSE;
  if (is_list_call (call))
    {
      filter_source_caution (self->source, _ ("%s is a list, of which only the first value counts here. Use IN."),
                             call->text);
      filter_emit_constant (self, numbers->len > 0 ? g_array_index (numbers, guint64, 0) : 0);
    }
  return TRUE;
}

/* IN, SOME IN and ORDERED IN */

typedef struct
{
  const FilterNode *node; /* NULL for a constant */
  guint64 value;
} Element;

static gboolean
flatten (FilterEmitter *emitter, const FilterNode *node, GArray *elements)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint64));
  gboolean is_constant;
  guint64 value;

  if (node->type == FILTER_NODE_LIST)
    for (guint i = 0; i < node->children->len && flatten (emitter, filter_node_child (node, i), elements); i++)
      continue;
  else if (is_list_call (node))
    make_call (emitter, node, numbers);
  else if (try_constant (emitter, node, &is_constant, &value))
    g_array_append_vals (elements, &(Element){ is_constant ? NULL : node, value }, 1);

  for (guint i = 0; i < numbers->len; i++)
    g_array_append_vals (elements, &(Element){ NULL, g_array_index (numbers, guint64, i) }, 1);
  return emitter->source->error == NULL;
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
find_ordered (const StrataPaths *paths, const guint64 *node_numbers, GArray *elements)
{
  g_autofree FilterStep *fragment = g_new (FilterStep, elements->len);

  for (guint i = 0; i < elements->len; i++)
    fragment[i] = filter_set_of (&g_array_index (elements, Element, i).value, 1);
  return filter_stacks_find_fragment (paths, node_numbers, fragment, elements->len, 0);
}

static gboolean
compile_stack_membership (FilterEmitter *emitter, const FilterNode *node, guint stack_side)
{
  const FilterNode *other = filter_node_child (node, 1 - stack_side);
  g_autoptr (GArray) elements = g_array_new (FALSE, FALSE, sizeof (Element));
  char suffix = 0;
  const char *property = filter_stacks_find_property (filter_node_child (node, stack_side), &suffix);

  if (!flatten (emitter, other, elements))
    return FALSE;

  FilterStep set = gather_constants (elements);
  G_GNUC_UNUSED g_autofree guint64 *owned = set.data;
  if (set.number < elements->len)
    return filter_source_fail (emitter->source, other->at, _ ("A stack can be tested only for FNAME() or numbers."));
  if (stack_side == 0 && node->type == FILTER_NODE_ORDERED_IN)
    return filter_source_fail (emitter->source, node->at, _ ("Write the stack to the right of ORDERED IN."));

  StrataPaths *paths = filter_get_paths (emitter);
  g_autofree guint64 *node_numbers = filter_stacks_list_numbers (paths, suffix);
  gboolean within = node->type == FILTER_NODE_IN && stack_side == 0;
  g_autofree guint8 *marks = NULL;
  if (node->type == FILTER_NODE_ORDERED_IN)
    marks = find_ordered (paths, node_numbers, elements);
  else if (node->type == FILTER_NODE_SOME_IN || within)
    marks = filter_stacks_find_some (paths, node_numbers, &set, !within);
  else
    marks = filter_stacks_find_all (paths, node_numbers, &set);

  for (guint32 i = 0; within && i < strata_paths_get_n_nodes (paths); i++)
    marks[i] = !marks[i];
  filter_emit_stack_test (emitter, property, marks);
  return TRUE;
}

static gboolean
compile_element (FilterEmitter *emitter, const FilterNode *where, const GArray *elements, guint index)
{
  const Element *element = &g_array_index (elements, Element, index);
  FilterNode number = { FILTER_NODE_NUMBER, where->at, .number = element->value };

  emitter->n_compiled++;
  return filter_compile (emitter, element->node != NULL ? element->node : &number);
}

/* Joins “left[i] == right[j]” by @op to the value on the stack. */
static gboolean
join_equality (FilterEmitter *emitter, const FilterNode *node, GArray *const *sides, guint i, guint j,
               FilterOperator op)
{
  if (!compile_element (emitter, node, sides[0], i) || !compile_element (emitter, node, sides[1], j))
    return FALSE;
  filter_emit_operator (emitter, FILTER_EQUAL);
  filter_emit_operator (emitter, op);
  return TRUE;
}

static gboolean
compile_ordered (FilterEmitter *emitter, const FilterNode *node, GArray *const *sides)
{
  filter_emit_constant (emitter, FALSE);
  for (guint start = 0; sides[0]->len > 0 && start + sides[0]->len <= sides[1]->len; start++)
    {
      filter_emit_constant (emitter, TRUE);
      for (guint i = 0; i < sides[0]->len; i++)
        if (!join_equality (emitter, node, sides, i, start + i, FILTER_AND))
          return FALSE;
      filter_emit_operator (emitter, FILTER_OR);
    }
  return TRUE;
}

static gboolean
compile_unordered (FilterEmitter *emitter, const FilterNode *node, GArray *const *sides)
{
  if (sides[0]->len == 0)
    filter_emit_constant (emitter, FALSE);
  for (guint i = 0; i < sides[0]->len; i++)
    {
      if (!compile_element (emitter, node, sides[0], i))
        return FALSE;

      FilterStep set = gather_constants (sides[1]);
      filter_emit_test (emitter, set.type, set.data, set.number);
      for (guint j = 0; j < sides[1]->len; j++)
        if (g_array_index (sides[1], Element, j).node != NULL && !join_equality (emitter, node, sides, i, j, FILTER_OR))
          return FALSE;
      if (i > 0)
        filter_emit_operator (emitter, node->type == FILTER_NODE_IN ? FILTER_AND : FILTER_OR);
    }
  return TRUE;
}

/* Returns FALSE, and emits nothing, unless @elements are all constants. */
static gboolean
emit_leaf_test (FilterEmitter *emitter, const GArray *elements)
{
  FilterStep set = gather_constants (elements);
  G_GNUC_UNUSED g_autofree guint64 *owned = set.data;

  if (set.number < elements->len)
    return FALSE;

  StrataPaths *paths = filter_get_paths (emitter);
  g_autofree guint64 *node_numbers = filter_stacks_list_numbers (paths, 0);
  g_autofree guint8 *marks = filter_stacks_find_leaves (paths, node_numbers, &set, TRUE);
  filter_emit_stack_test (emitter, "STACKID", marks);
  return TRUE;
}

static gboolean
compile_membership (FilterEmitter *self, const FilterNode *node)
{
  const FilterNode *left = filter_node_child (node, 0), *right = filter_node_child (node, 1);

  if (filter_is_text_property (left))
    return filter_emit_text_test (self, left, FILTER_EQUAL, right);
  if (filter_is_stack (left) || filter_is_stack (right))
    return compile_stack_membership (self, node, filter_is_stack (right));

  g_autoptr (GArray) left_elements = g_array_new (FALSE, FALSE, sizeof (Element));
  g_autoptr (GArray) right_elements = g_array_new (FALSE, FALSE, sizeof (Element));
  if (!flatten (self, left, left_elements) || !flatten (self, right, right_elements))
    return FALSE;

  if (filter_node_is (left, FILTER_NODE_NAME, "LEAF") && emit_leaf_test (self, right_elements))
    return TRUE;

  /* SOME IN is symmetric, and constants on the right take one step however many they are. So the longer side goes
   * there. */
  gboolean swap = node->type == FILTER_NODE_SOME_IN && left_elements->len > right_elements->len;
  GArray *sides[] = { swap ? right_elements : left_elements, swap ? left_elements : right_elements };
  return (node->type == FILTER_NODE_ORDERED_IN ? compile_ordered : compile_unordered) (self, node, sides);
}

/* Names, operators and choices */

static gboolean
compile_name (FilterEmitter *self, const FilterNode *node)
{
  if (filter_is_text_property (node))
    return filter_source_fail (self->source, node->at, _ ("%s is text. Compare it with a string, as in %s == 'name'."),
                               node->text, node->text);
  if (filter_is_stack (node))
    return filter_source_fail (self->source, node->at,
                               _ ("%s is a list. Test it with IN, as in (FNAME(\"main\") SOME IN %s)."), node->text,
                               node->text);
  if (filter_node_is (node, FILTER_NODE_NAME, "FRINFO"))
    return filter_source_fail (self->source, node->at, _ ("Strata does not keep gprofng’s %s."), "FRINFO");

  if (filter_node_is (node, FILTER_NODE_NAME, STRATA_CRITICAL_PATH_FILTER))
    return filter_emit_critical_path (self, node);
  if (filter_property_find (node->text) != NULL)
    filter_emit_property (self, node->text);
  else if (!filter_emit_label (self, node->text))
    return filter_source_fail (self->source, node->at,
                               _ ("There is no property “%s”. Try FILE, SIZE, LATENCY, THREAD, TID or TSTAMP."),
                               node->text);
  return TRUE;
}

static gboolean
compile_unary (FilterEmitter *self, const FilterNode *node)
{
  if (!filter_compile (self, filter_node_child (node, 0)))
    return FALSE;
  if (*node->text == '!')
    {
      /* “x || 0” is false where an event lacks x, so that “!x” is the exact opposite of x. */
      filter_emit_constant (self, 0);
      filter_emit_operator (self, FILTER_OR);
    }
  filter_emit_constant (self, *node->text == '!' ? 0 : G_MAXUINT64);
  filter_emit_operator (self, *node->text == '!'   ? FILTER_EQUAL
                              : *node->text == '~' ? FILTER_BIT_XOR
                                                   : FILTER_MULTIPLY);
  return TRUE;
}

static gboolean
compile_chain (FilterEmitter *self, const FilterNode *node)
{
  const FilterNode *first = filter_node_child (node, 0), *second = filter_node_child (node, 1);

  if (second->op == FILTER_EQUAL || second->op == FILTER_UNEQUAL || second->op == FILTER_GLOB)
    {
      if (filter_is_text_property (first))
        return filter_emit_text_test (self, first, second->op, second);
      if (filter_is_text_property (second) && second->op != FILTER_GLOB)
        return filter_emit_text_test (self, second, second->op, first);
      if (second->op == FILTER_GLOB)
        return filter_source_fail (self->source, first->at, _ ("“~” matches text, as in FILE ~ '*.log'."));
    }

  for (guint i = 0; i < node->children->len; i++)
    {
      if (!filter_compile (self, filter_node_child (node, i)))
        return FALSE;
      if (i > 0)
        filter_emit_operator (self, filter_node_child (node, i)->op);
    }
  return TRUE;
}

static gboolean
compile_choice (FilterEmitter *self, const FilterNode *node)
{
  for (guint i = 0; i < 3; i++)
    if (!filter_compile (self, filter_node_child (node, i)))
      return FALSE;
  filter_emit_choice (self);
  return TRUE;
}

/* Where one value is needed, gprofng takes the first of a list. */
static gboolean
compile_first_of_list (FilterEmitter *self, const FilterNode *node)
{
  gboolean is_constant;
  guint64 value;

  if (!filter_check_list_as_value (self->source, node))
    return FALSE;
  for (guint i = 1; i < node->children->len; i++)
    if (!try_constant (self, filter_node_child (node, i), &is_constant, &value))
      return FALSE;
  return filter_compile (self, filter_node_child (node, 0));
}

gboolean
filter_compile (FilterEmitter *self, const FilterNode *node)
{
  if (node->type != FILTER_NODE_NUMBER)
    self->n_compiled++;
  if (MAX (self->n_compiled, self->program->steps->len) > MAX_STEPS)
    return filter_source_fail (self->source, node->at,
                               _ ("A filter can have at most %d names and operators. Use IN to test for many values."),
                               MAX_STEPS);

  switch (node->type)
    {
    case FILTER_NODE_NUMBER:
      filter_emit_constant (self, node->number);
      return TRUE;
    case FILTER_NODE_STRING:
      return filter_source_fail (self->source, node->at,
                                 _ ("A string must be compared with FILE, THREAD, PROCESS, OBJECT, CALL, OP, STATE, "
                                    "REASON, WAKER, ENDING, BLOCK or KIND."));
    case FILTER_NODE_NAME:
      return compile_name (self, node);
    case FILTER_NODE_CALL:
      return compile_call (self, node);
    case FILTER_NODE_UNARY:
      return compile_unary (self, node);
    case FILTER_NODE_CHAIN:
      return compile_chain (self, node);
    case FILTER_NODE_CHOICE:
      return compile_choice (self, node);
    case FILTER_NODE_LIST:
      return compile_first_of_list (self, node);
    default:
      return compile_membership (self, node);
    }
}
