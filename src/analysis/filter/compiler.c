#include "analysis/filter/compiler.h"

#include "analysis/filter/readings.h"

#include <glib/gi18n-lib.h>

static void
step_clear (gpointer step)
{
  g_free (((FilterStep *) step)->data);
}

void
filter_program_init (FilterProgram *self)
{
  *self = (FilterProgram){ g_array_new (FALSE, FALSE, sizeof (FilterStep)) };
  g_array_set_clear_func (self->steps, step_clear);
}

void
filter_program_clear (FilterProgram *self)
{
  g_clear_pointer (&self->steps, g_array_unref);
}

StrataPaths *
filter_get_paths (FilterCompiler *self)
{
  if (self->paths == NULL)
    self->paths = strata_paths_get (self->profile, self->settings);
  return self->paths;
}

static void
emit (FilterCompiler *self, FilterStep step, guint n_operands)
{
  g_array_append_val (self->program->steps, step);
  self->depth = self->depth - n_operands + 1;
  self->program->depth = MAX (self->program->depth, self->depth);
}

/* A value whose last step is a constant has no other step. */
static gboolean
is_constant_from_top (const FilterCompiler *self, guint from_top, guint64 *value)
{
  const FilterStep *step = &g_array_index (self->program->steps, FilterStep, self->program->steps->len - 1 - from_top);

  *value = step->number;
  return step->type == FILTER_STEP_CONSTANT;
}

void
filter_emit_constant (FilterCompiler *self, guint64 value)
{
  emit (self, (FilterStep){ FILTER_STEP_CONSTANT, .number = value }, 0);
}

void
filter_emit_property (FilterCompiler *self, const char *name)
{
  const FilterProperty *property = filter_property_find (name);

  if (property->flags & FILTER_OF_LEAF)
    filter_get_paths (self);
  emit (self, (FilterStep){ FILTER_STEP_PROPERTY, .property = property }, 0);
}

void
filter_emit_operator (FilterCompiler *self, FilterOperator op)
{
  guint64 left, right;

  if (is_constant_from_top (self, 0, &right) && is_constant_from_top (self, 1, &left))
    {
      g_array_set_size (self->program->steps, self->program->steps->len - 2);
      emit (self, (FilterStep){ FILTER_STEP_CONSTANT, .number = filter_operator_apply (op, left, right) }, 2);
    }
  else
    emit (self, (FilterStep){ FILTER_STEP_OPERATOR, op }, 2);
}

void
filter_emit_test (FilterCompiler *self, FilterStepType type, gpointer data, gsize length)
{
  emit (self, (FilterStep){ type, .number = length, .data = data }, 1);
}

gboolean
filter_try_constant (FilterCompiler *self, const FilterNode *node, gboolean *is_constant, guint64 *value)
{
  guint n_steps = self->program->steps->len;

  if (!filter_compile (self, node))
    return FALSE;
  *is_constant = is_constant_from_top (self, 0, value);
  g_array_set_size (self->program->steps, n_steps);
  self->depth--;
  return TRUE;
}

static gboolean
compile_name (FilterCompiler *self, const FilterNode *node)
{
  if (filter_is_named (node))
    return filter_source_fail (self->source, node->at, _ ("%s is text. Compare it with a string, as in %s == 'name'."),
                               node->text, node->text);
  if (filter_is_stack (node))
    return filter_source_fail (self->source, node->at,
                               _ ("%s is a list. Test it with IN, as in (FNAME(\"main\") SOME IN %s)."), node->text,
                               node->text);
  if (filter_node_is (node, FILTER_NODE_NAME, "FRINFO"))
    return filter_source_fail (self->source, node->at, _ ("Strata does not keep gprofng’s %s."), "FRINFO");

  if (filter_property_find (node->text) != NULL)
    filter_emit_property (self, node->text);
  else if (!filter_emit_label (self, node->text))
    return filter_source_fail (self->source, node->at,
                               _ ("There is no property “%s”. Try FILE, SIZE, LATENCY, THREAD, TID or TSTAMP."),
                               node->text);
  return TRUE;
}

static gboolean
compile_unary (FilterCompiler *self, const FilterNode *node)
{
  if (!filter_compile (self, filter_node_child (node, 0)))
    return FALSE;
  if (*node->text == '!')
    {
      /* “x || 0” turns what an event lacks into false, so that “!x” is its exact opposite. */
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
compile_chain (FilterCompiler *self, const FilterNode *node)
{
  const FilterNode *first = filter_node_child (node, 0), *second = filter_node_child (node, 1);

  if (second->op == FILTER_EQUAL || second->op == FILTER_UNEQUAL || second->op == FILTER_GLOB)
    {
      if (filter_is_named (first))
        return filter_compile_named (self, first, second->op, second);
      if (filter_is_named (second) && second->op != FILTER_GLOB)
        return filter_compile_named (self, second, second->op, first);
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
compile_choice (FilterCompiler *self, const FilterNode *node)
{
  for (guint i = 0; i < 3; i++)
    if (!filter_compile (self, filter_node_child (node, i)))
      return FALSE;
  emit (self, (FilterStep){ FILTER_STEP_CHOICE }, 3);
  return TRUE;
}

/* Where one value is needed, gprofng takes the first of a list. */
static gboolean
compile_first_of_list (FilterCompiler *self, const FilterNode *node)
{
  gboolean is_constant;
  guint64 value;

  if (!filter_check_list_as_value (self->source, node))
    return FALSE;
  for (guint i = 1; i < node->children->len; i++)
    if (!filter_try_constant (self, filter_node_child (node, i), &is_constant, &value))
      return FALSE;
  return filter_compile (self, filter_node_child (node, 0));
}

gboolean
filter_compile (FilterCompiler *self, const FilterNode *node)
{
  if (node->type != FILTER_NODE_NUMBER)
    self->effort++;
  if (MAX (self->effort, self->program->steps->len) > FILTER_MAX_STEPS)
    return filter_source_fail (self->source, node->at,
                               _ ("A filter can have at most %d names and operators. Use IN to test for many values."),
                               FILTER_MAX_STEPS);

  switch (node->type)
    {
    case FILTER_NODE_NUMBER:
      filter_emit_constant (self, node->number);
      return TRUE;
    case FILTER_NODE_STRING:
      return filter_source_fail (self->source, node->at,
                                 _ ("A string must be compared with FILE, THREAD, PROCESS, OBJECT, CALL, OP, STATE, "
                                    "BLOCK or KIND."));
    case FILTER_NODE_NAME:
      return compile_name (self, node);
    case FILTER_NODE_CALL:
      return filter_compile_call (self, node);
    case FILTER_NODE_UNARY:
      return compile_unary (self, node);
    case FILTER_NODE_CHAIN:
      return compile_chain (self, node);
    case FILTER_NODE_CHOICE:
      return compile_choice (self, node);
    case FILTER_NODE_LIST:
      return compile_first_of_list (self, node);
    default:
      return filter_compile_membership (self, node);
    }
}
