/* A compiled expression: steps for a stack machine whose values are whole columns. */
#pragma once

#include "analysis/filter/operators.h"
#include "analysis/filter/properties.h"

typedef enum
{
  FILTER_STEP_CONSTANT, /* pushes number */
  FILTER_STEP_PROPERTY, /* pushes property */
  FILTER_STEP_TABLE,    /* replaces an index by that byte of data, or by 0 if it is out of range */
  FILTER_STEP_MEMBER,   /* replaces a value by whether it is among data, sorted guint64s */
  FILTER_STEP_OPERATOR, /* replaces two values by one */
  FILTER_STEP_CHOICE,   /* replaces a condition and two values by one */
} FilterStepType;

typedef struct
{
  FilterStepType type;
  FilterOperator op;
  guint64 number; /* the constant, or the length of data */
  const FilterProperty *property;
  gpointer data;
} FilterStep;

typedef struct
{
  GArray *steps;             /* FilterStep */
  guint depth;               /* the most values that are ever on the stack */
  GPtrArray *critical_paths; /* that it tests; NULL stands for one that the profile cannot give */
  GArray *edges;             /* gint64: other moments at which it cuts events */
} FilterProgram;

void filter_program_init (FilterProgram *self);
void filter_program_clear (FilterProgram *self);

/* Sorts @values in place, and returns a MEMBER step that borrows them. */
FilterStep filter_set_of (guint64 *values, gsize length);

/* The index of the first of a MEMBER step's values that is at least @value. */
static inline gsize
filter_step_find (const FilterStep *self, guint64 value)
{
  const guint64 *members = self->data;
  gsize low = 0, high = self->number;

  while (low < high)
    if (members[(low + high) / 2] < value)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}

/* What a TABLE or MEMBER step gives for @value. */
static inline gboolean
filter_step_test (const FilterStep *self, guint64 value)
{
  if (self->type == FILTER_STEP_TABLE)
    return value < self->number && ((const guint8 *) self->data)[value];

  gsize index = filter_step_find (self, value);
  return index < self->number && ((const guint64 *) self->data)[index] == value;
}
