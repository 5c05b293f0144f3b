/* The operators on two numbers. As in gprofng, numbers are unsigned and wrap around. */
#pragma once

#include <glib.h>

/* How tightly gprofng binds an operator. Unlike in C, all operators of one level bind equally. */
typedef enum
{
  FILTER_LEVEL_LOGIC,
  FILTER_LEVEL_COMPARISON,
  FILTER_LEVEL_ARITHMETIC,
  FILTER_N_LEVELS
} FilterLevel;

typedef enum
{
  FILTER_OR,
  FILTER_AND,
  FILTER_BIT_OR,
  FILTER_BIT_XOR,
  FILTER_BIT_AND,
  FILTER_EQUAL,
  FILTER_UNEQUAL,
  FILTER_GLOB, /* only for names */
  FILTER_LESS,
  FILTER_GREATER,
  FILTER_AT_MOST,
  FILTER_AT_LEAST,
  FILTER_SHIFT_LEFT,
  FILTER_SHIFT_RIGHT,
  FILTER_ADD,
  FILTER_SUBTRACT,
  FILTER_MULTIPLY,
  FILTER_DIVIDE,
  FILTER_REMAINDER,
  FILTER_N_OPERATORS
} FilterOperator;

typedef struct
{
  const char *symbol;
  FilterLevel level;
  guint rank_in_c; /* higher binds tighter */
  /* Leaves the results in @left. */
  void (*apply) (guint64 *restrict left, const guint64 *restrict right, guint n);
} FilterOperatorInfo;

extern const FilterOperatorInfo filter_operators[FILTER_N_OPERATORS];

guint64 filter_operator_apply (FilterOperator op, guint64 left, guint64 right);
/* Whether it gives only 0 or 1. */
gboolean filter_operator_is_test (FilterOperator op);
