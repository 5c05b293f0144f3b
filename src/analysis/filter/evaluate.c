#include "analysis/filter/evaluate.h"

/* Why an event has no value. gprofng's properties are UNDEFINED where an event lacks them; that spreads through the
 * expression, and the event passes. Strata's own properties are ABSENT, which makes the nearest test false. */
enum
{
  UNDEFINED = 1 << 0,
  ABSENT = 1 << 1,
};

typedef struct
{
  guint64 values[STRATA_CHUNK_SIZE];
  guint8 missing[STRATA_CHUNK_SIZE]; /* valid only if has_missing */
  gboolean has_missing;
} Column;

/* The rows that a program runs on. */
typedef struct
{
  const FilterScope *scope;
  const guint16 *rows; /* NULL for all */
  guint n_rows;
  const gint64 *ends; /* of pieces; NULL for whole events */
  const gint64 *lengths;
} Run;

/* A compiled program writes each column before it reads it, which the analyzer cannot know. */
/* NOLINTBEGIN(clang-analyzer-core.uninitialized.*,clang-analyzer-core.Undefined*,clang-analyzer-core.CallAndMessage) */

STRATA_VECTORIZED static void
fill (guint64 *values, guint64 value, guint n)
{
  for (guint i = 0; i < n; i++)
    values[i] = value;
}

static void
read_field (const Run *run, StrataField field, Column *column)
{
  if (run->rows == NULL)
    strata_chunk_read (run->scope->chunk, field, (gint64 *) column->values);
  else
    strata_chunk_gather (run->scope->chunk, field, run->rows, run->n_rows, (gint64 *) column->values);
}

/* Threads, types and descriptors take few values in one chunk, so each is derived once. Uses @column[1] as well. */
static gboolean
derive_by_value (const Run *run, const FilterProperty *property, Column *column)
{
  const StrataPackedColumn *packed = &run->scope->chunk->columns[filter_property_get_column (property, run->scope, 0)];
  guint64 min = packed->min, span = (guint64) packed->max - min;

  if (property->n_fields > 1 || span >= run->n_rows / 2)
    return FALSE;
  for (guint i = 0; i <= span; i++)
    column[1].values[i] = property->derive (run->scope, (gint64[FILTER_MAX_FIELDS]){ (gint64) (min + i) });
  for (guint i = 0; i < run->n_rows; i++)
    column->values[i] = column[1].values[column->values[i] - min];
  return TRUE;
}

static void
read_period (const Run *run, const FilterProperty *property, Column *column)
{
  if (property->n_fields == FILTER_MAX_FIELDS)
    read_field (run, property->fields[FILTER_MAX_FIELDS - 1], column);
  else
    fill (column->values, 0, run->n_rows);
  for (guint i = 0; i < run->n_rows; i++)
    column->values[i] = filter_property_derive (
        property, run->scope, (gint64[]){ run->ends[i], run->lengths[i], (gint64) column->values[i] });
}

/* Uses the columns above @column for the property's other fields. */
static void
read_property (const Run *run, const FilterProperty *property, Column *column)
{
  gint64 fields[FILTER_MAX_FIELDS] = { 0 };

  column->has_missing = !filter_property_exists (property, run->scope);
  if (column->has_missing)
    memset (column->missing, property->flags & FILTER_OWN ? ABSENT : UNDEFINED, run->n_rows);
  if (column->has_missing || property->n_fields == 0)
    {
      fill (column->values, column->has_missing ? 0 : filter_property_derive (property, run->scope, fields),
            run->n_rows);
      return;
    }
  if (property->periods != 0 && run->ends != NULL)
    {
      read_period (run, property, column);
      return;
    }

  for (guint f = 0; f < property->n_fields; f++)
    read_field (run, filter_property_get_column (property, run->scope, f), &column[f]);
  if (property->derive == NULL || derive_by_value (run, property, column))
    return;
  for (guint i = 0; i < run->n_rows; i++)
    {
      for (guint f = 0; f < property->n_fields; f++)
        fields[f] = (gint64) column[f].values[i];
      column->values[i] = property->derive (run->scope, fields);
    }
}

static void
make_missing_valid (Column *column, guint n)
{
  if (!column->has_missing)
    memset (column->missing, 0, n);
  column->has_missing = TRUE;
}

static void
absent_to_false (Column *column, guint n)
{
  guint8 left_over = 0;

  if (!column->has_missing)
    return;
  for (guint i = 0; i < n; i++)
    if (column->missing[i] & ABSENT)
      column->values[i] = column->missing[i] = 0;
    else
      left_over |= column->missing[i];
  column->has_missing = left_over != 0;
}

/* One side that is known to be @decisive settles the result, even if the other is undefined. */
static void
merge_logic_missing (Column *left, Column *right, gboolean decisive, guint n)
{
  make_missing_valid (left, n);
  make_missing_valid (right, n);
  for (guint i = 0; i < n; i++)
    {
      gboolean settled = (!left->missing[i] && (left->values[i] != 0) == decisive)
                         || (!right->missing[i] && (right->values[i] != 0) == decisive);

      left->missing[i] = settled ? 0 : left->missing[i] | right->missing[i];
    }
}

static void
apply_operator (FilterOperator op, Column *left, Column *right, guint n)
{
  if (op == FILTER_AND || op == FILTER_OR)
    {
      absent_to_false (left, n);
      absent_to_false (right, n);
      if (left->has_missing || right->has_missing)
        merge_logic_missing (left, right, op == FILTER_OR, n);
    }
  else if (right->has_missing)
    {
      make_missing_valid (left, n);
      for (guint i = 0; i < n; i++)
        left->missing[i] |= right->missing[i];
    }
  filter_operators[op].apply (left->values, right->values, n);
  if (filter_operator_is_test (op))
    absent_to_false (left, n);
}

static void
apply_test (FilterStep step, Column *column, guint n)
{
  /* Tables have a loop of their own, so that its only branch is the check of the bound. */
  if (step.type == FILTER_STEP_TABLE)
    for (guint i = 0; i < n; i++)
      column->values[i] = column->values[i] < step.number ? ((const guint8 *) step.data)[column->values[i]] : 0;
  else
    for (guint i = 0; i < n; i++)
      column->values[i] = filter_step_test (&step, column->values[i]);
  absent_to_false (column, n);
}

/* The two alternatives follow @condition. */
static void
apply_choice (Column *condition, guint n)
{
  absent_to_false (condition, n);
  for (guint i = 0; i < 3; i++)
    make_missing_valid (&condition[i], n);
  for (guint i = 0; i < n; i++)
    {
      const Column *chosen = &condition[condition->values[i] != 0 ? 1 : 2];

      condition->values[i] = chosen->values[i];
      condition->missing[i] = condition->missing[i] != 0 ? UNDEFINED : chosen->missing[i];
    }
}

/* Returns the stack, whose first column is the result. */
static Column *
run_program (const FilterProgram *program, const Run *run)
{
  Column *stack = g_new (Column, program->depth + FILTER_MAX_FIELDS - 1), *above = stack;

  for (guint i = 0; i < program->steps->len; i++)
    {
      const FilterStep *step = &g_array_index (program->steps, FilterStep, i);

      switch (step->type)
        {
        case FILTER_STEP_CONSTANT:
          fill (above->values, step->number, run->n_rows);
          above++->has_missing = FALSE;
          break;
        case FILTER_STEP_PROPERTY:
          read_property (run, step->property, above++);
          break;
        case FILTER_STEP_TABLE:
        case FILTER_STEP_MEMBER:
          apply_test (*step, above - 1, run->n_rows);
          break;
        case FILTER_STEP_OPERATOR:
          above--;
          apply_operator (step->op, above - 1, above, run->n_rows);
          break;
        case FILTER_STEP_CHOICE:
          above -= 2;
          apply_choice (above - 1, run->n_rows);
          break;
        }
    }
  g_assert (above == stack + 1);
  return stack;
}

STRATA_VECTORIZED static void
pack_bits (const guint64 *restrict values, gsize n_words, guint64 *restrict words)
{
  for (gsize word = 0; word < n_words; word++)
    {
      guint64 bits = 0;

#pragma GCC unroll 1 /* or it would be unrolled instead of vectorised */
      for (guint64 bit = 0; bit < 64; bit++)
        bits |= (guint64) (values[word * 64 + bit] != 0) << bit;
      words[word] = bits;
    }
}

/* Returns the stack. Its first column is not 0 where an event passes. */
static Column *
run_test (const FilterProgram *program, const Run *run)
{
  Column *result = run_program (program, run);

  absent_to_false (result, run->n_rows);
  for (guint i = 0; result->has_missing && i < run->n_rows; i++)
    result->values[i] |= result->missing[i];
  return result;
}

void
filter_program_select (const FilterProgram *self, const FilterScope *scope, FilterBitmap *passed)
{
  guint n = scope->chunk->n_events, n_words = (n + 63) / 64;
  g_autofree Column *result = run_test (self, &(Run){ scope, NULL, n });

  fill (result->values + n, 0, n_words * 64 - n);
  pack_bits (result->values, n_words, passed->words);
}

static Run
run_over (const FilterScope *scope, const StrataPieces *pieces)
{
  return (Run){ scope, pieces->rows, pieces->n_pieces, pieces->ends, pieces->lengths };
}

void
filter_program_test (const FilterProgram *self, const FilterScope *scope, const StrataPieces *pieces, guint8 *passed)
{
  Run run = run_over (scope, pieces);
  g_autofree Column *result = run_test (self, &run);

  for (guint i = 0; i < run.n_rows; i++)
    passed[i] = result->values[i] != 0;
}

void
filter_program_evaluate (const FilterProgram *self, const FilterScope *scope, const StrataPieces *pieces,
                         gint64 *values)
{
  Run run = run_over (scope, pieces);
  g_autofree Column *result = run_program (self, &run);

  for (guint i = 0; i < run.n_rows; i++)
    values[i] = result->has_missing && result->missing[i] != 0 ? STRATA_NOT_RECORDED : (gint64) result->values[i];
}

/* NOLINTEND(clang-analyzer-core.uninitialized.*,clang-analyzer-core.Undefined*,clang-analyzer-core.CallAndMessage) */
