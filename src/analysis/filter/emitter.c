#include "analysis/filter/emitter.h"

StrataPaths *
filter_get_paths (FilterEmitter *self)
{
  if (self->paths == NULL)
    self->paths = strata_paths_handle_load (self->handle, NULL, NULL);
  return self->paths;
}

static void
emit (FilterEmitter *self, FilterStep step, guint n_operands)
{
  g_assert (self->depth >= n_operands);

  g_array_append_val (self->program->steps, step);
  self->depth = self->depth - n_operands + 1;
  self->program->depth = MAX (self->program->depth, self->depth);
}

/* A value whose last step is a constant has no other steps, so looking at that step is enough. */
static gboolean
is_constant_from_top (const FilterEmitter *self, guint from_top, guint64 *value)
{
  const FilterStep *step = &g_array_index (self->program->steps, FilterStep, self->program->steps->len - 1 - from_top);

  *value = step->number;
  return step->type == FILTER_STEP_CONSTANT;
}

void
filter_emit_constant (FilterEmitter *self, guint64 value)
{
  emit (self, (FilterStep){ FILTER_STEP_CONSTANT, .number = value }, 0);
}

void
filter_emit_property (FilterEmitter *self, const char *name)
{
  const FilterProperty *property = filter_property_find (name);

  g_assert (property != NULL);
  if (property->flags & FILTER_OF_LEAF)
    filter_get_paths (self);
  emit (self, (FilterStep){ FILTER_STEP_PROPERTY, .property = property }, 0);
}

void
filter_emit_operator (FilterEmitter *self, FilterOperator op)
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
filter_emit_test (FilterEmitter *self, FilterStepType type, gpointer data, gsize length)
{
  g_assert (type == FILTER_STEP_TABLE || type == FILTER_STEP_MEMBER);

  emit (self, (FilterStep){ type, .number = length, .data = data }, 1);
}

void
filter_emit_choice (FilterEmitter *self)
{
  emit (self, (FilterStep){ FILTER_STEP_CHOICE }, 3);
}

gboolean
filter_discard_value (FilterEmitter *self, guint first_step, guint64 *value)
{
  g_assert (self->depth > 0 && first_step < self->program->steps->len);

  gboolean is_constant = is_constant_from_top (self, 0, value);
  g_array_set_size (self->program->steps, first_step);
  self->depth--;
  return is_constant;
}
