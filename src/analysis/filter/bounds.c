#include "analysis/filter/bounds.h"

/* A table is searched only for so many indexes. */
#define MAX_TABLE_SPAN 256

/* Each event's value lies from min to max, unless the event has no value. evaluate.c explains undefined and absent. */
typedef struct
{
  guint64 min;
  guint64 max;
  gboolean may_be_undefined;
  gboolean may_be_absent;
  gboolean is_undefined;
  gboolean is_absent;
} Bounds;

#define ANY_VALUE ((Bounds){ 0, G_MAXUINT64 })
#define ANYTHING ((Bounds){ 0, G_MAXUINT64, TRUE, TRUE })

static Bounds
truth (gboolean always, gboolean ever)
{
  return (Bounds){ always, ever };
}

static gboolean
has_bounds (const FilterScope *scope, StrataField field)
{
  return scope->events == NULL || scope->events->load == NULL || field == STRATA_FIELD_TIME
         || field == STRATA_FIELD_DURATION || field == STRATA_FIELD_THREAD;
}

static Bounds
bound_property (const FilterProperty *property, const FilterScope *scope)
{
  gboolean own = (property->flags & FILTER_OWN) != 0;
  gint64 least[FILTER_MAX_FIELDS] = { 0 }, greatest[FILTER_MAX_FIELDS] = { 0 };

  /* A sample stands for events of all kinds, so a property that the sample lacks could have any value. */
  if (!filter_property_exists (property, scope))
    return scope->events == NULL ? ANYTHING : (Bounds){ 0, 0, !own, own, !own, own };

  for (guint i = 0; i < property->n_fields; i++)
    {
      StrataField field = filter_property_get_column (property, scope, i);
      gboolean rising = i == 0 && (property->derive == NULL || (property->flags & FILTER_RISING));

      least[i] = scope->chunk->columns[field].min;
      greatest[i] = scope->chunk->columns[field].max;
      /* A piece can end anywhere within its event. */
      if (property->periods != 0 && scope->cuts)
        least[i] -= scope->chunk->columns[STRATA_FIELD_DURATION].max;
      if (!has_bounds (scope, field) || (least[i] != greatest[i] && (!rising || least[i] < 0)))
        return ANY_VALUE;
    }

  Bounds bounds = { filter_property_derive (property, scope, least),
                    filter_property_derive (property, scope, greatest) };
  /* SAMPLE_MAP is -1 both before the first sample and after the last. */
  if (least[0] != greatest[0] && (bounds.min > bounds.max || bounds.min == G_MAXUINT64))
    return ANY_VALUE;
  return bounds;
}

static Bounds
absent_to_false (Bounds bounds)
{
  if (bounds.is_absent)
    return truth (FALSE, FALSE);
  if (bounds.may_be_absent)
    return (Bounds){ 0, bounds.max, bounds.may_be_undefined };
  return bounds;
}

static Bounds
with_missing (Bounds result, Bounds a, Bounds b)
{
  return (Bounds){ result.min,
                   result.max,
                   a.may_be_undefined || b.may_be_undefined,
                   a.may_be_absent || b.may_be_absent,
                   a.is_undefined || b.is_undefined,
                   a.is_absent || b.is_absent };
}

static Bounds
bound_test (const FilterStep *step, Bounds index)
{
  gboolean always = FALSE, ever = TRUE;

  if (index.max - index.min < (step->type == FILTER_STEP_TABLE ? MAX_TABLE_SPAN : 1))
    {
      guint n_passed = 0;

      for (guint i = 0; i <= index.max - index.min; i++)
        n_passed += filter_step_test (step, index.min + i);
      always = n_passed > index.max - index.min;
      ever = n_passed > 0;
    }
  else if (step->type == FILTER_STEP_MEMBER)
    ever =
        filter_step_find (step, index.min) < filter_step_find (step, index.max) || filter_step_test (step, index.max);
  return absent_to_false (with_missing (truth (always, ever), index, index));
}

static gboolean
is_always (Bounds bounds, gboolean value)
{
  return !bounds.may_be_undefined && (value ? bounds.min > 0 : bounds.max == 0);
}

static gboolean
is_never (Bounds bounds, gboolean value)
{
  return bounds.is_undefined || (value ? bounds.max == 0 : bounds.min > 0);
}

/* @decisive is the value by which either side settles the result: FALSE for “and”, TRUE for “or”. */
static Bounds
bound_logic (Bounds a, Bounds b, gboolean decisive)
{
  if (is_always (a, decisive) || is_always (b, decisive))
    return truth (decisive, decisive);

  gboolean never_settled = is_never (a, decisive) && is_never (b, decisive);
  Bounds result = with_missing (never_settled ? truth (!decisive, !decisive) : truth (FALSE, TRUE), a, b);
  result.is_undefined = result.is_undefined && never_settled;
  return result;
}

static Bounds
bound_values (FilterOperator op, Bounds a, Bounds b)
{
  gboolean overlap = a.min <= b.max && b.min <= a.max;

  if (a.min == a.max && b.min == b.max)
    return (Bounds){ filter_operator_apply (op, a.min, b.min), filter_operator_apply (op, a.min, b.min) };
  switch (op)
    {
    case FILTER_EQUAL:
      return truth (FALSE, overlap);
    case FILTER_UNEQUAL:
      return truth (!overlap, TRUE);
    case FILTER_LESS:
    case FILTER_AT_MOST:
      return (Bounds){ filter_operator_apply (op, a.max, b.min), filter_operator_apply (op, a.min, b.max) };
    case FILTER_GREATER:
    case FILTER_AT_LEAST:
      return (Bounds){ filter_operator_apply (op, a.min, b.max), filter_operator_apply (op, a.max, b.min) };
    case FILTER_DIVIDE:
      return b.min > 0 ? (Bounds){ a.min / b.max, a.max / b.min } : ANY_VALUE;
    default:
      return ANY_VALUE;
    }
}

static Bounds
bound_operator (FilterOperator op, Bounds a, Bounds b)
{
  if (op == FILTER_AND || op == FILTER_OR)
    return bound_logic (absent_to_false (a), absent_to_false (b), op == FILTER_OR);

  Bounds result = with_missing (bound_values (op, a, b), a, b);
  return filter_operator_is_test (op) ? absent_to_false (result) : result;
}

static Bounds
bound_choice (Bounds condition, Bounds a, Bounds b)
{
  condition = absent_to_false (condition);
  return is_always (condition, TRUE) ? a : is_always (condition, FALSE) ? b : ANYTHING;
}

FilterVerdict
filter_program_test_bounds (const FilterProgram *self, const FilterScope *scope)
{
  g_autofree Bounds *stack = g_new0 (Bounds, self->depth);
  Bounds *above = stack;

  for (guint i = 0; i < self->steps->len; i++)
    {
      const FilterStep *step = &g_array_index (self->steps, FilterStep, i);

      switch (step->type)
        {
        case FILTER_STEP_CONSTANT:
          *above++ = (Bounds){ step->number, step->number };
          break;
        case FILTER_STEP_PROPERTY:
          *above++ = bound_property (step->property, scope);
          break;
        case FILTER_STEP_TABLE:
        case FILTER_STEP_MEMBER:
          above[-1] = bound_test (step, above[-1]);
          break;
        case FILTER_STEP_OPERATOR:
          above--;
          above[-1] = bound_operator (step->op, above[-1], above[0]);
          break;
        case FILTER_STEP_CHOICE:
          above -= 2;
          above[-1] = bound_choice (above[-1], above[0], above[1]);
          break;
        }
    }

  g_assert (above == stack + 1);

  Bounds result = absent_to_false (*stack);
  return is_always (result, FALSE)  ? FILTER_PASSES_NONE
         : is_never (result, FALSE) ? FILTER_PASSES_ALL
                                    : FILTER_PASSES_SOME;
}
