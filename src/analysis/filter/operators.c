#include "analysis/filter/operators.h"

#include "profile/chunk.h"

#define DEFINE_OPERATOR(name, result)                                                                                  \
  STRATA_VECTORIZED static void name (guint64 *restrict left, const guint64 *restrict right, guint n)                  \
  {                                                                                                                    \
    for (guint i = 0; i < n; i++)                                                                                      \
      {                                                                                                                \
        guint64 a = left[i], b = right[i];                                                                             \
        left[i] = (result);                                                                                            \
      }                                                                                                                \
  }

/* clang-format off */
DEFINE_OPERATOR (either, (a | b) != 0)
DEFINE_OPERATOR (both, (a != 0) & (b != 0))
DEFINE_OPERATOR (bit_or, a | b)
DEFINE_OPERATOR (bit_xor, a ^ b)
DEFINE_OPERATOR (bit_and, a & b)
DEFINE_OPERATOR (equal, a == b)
DEFINE_OPERATOR (unequal, a != b)
DEFINE_OPERATOR (less, a < b)
DEFINE_OPERATOR (greater, a > b)
DEFINE_OPERATOR (at_most, a <= b)
DEFINE_OPERATOR (at_least, a >= b)
DEFINE_OPERATOR (shift_left, a << (b & 63))
DEFINE_OPERATOR (shift_right, a >> (b & 63))
DEFINE_OPERATOR (add, a + b)
DEFINE_OPERATOR (subtract, a - b)
DEFINE_OPERATOR (multiply, a * b)
DEFINE_OPERATOR (divide, b == 0 ? 0 : a / b)
DEFINE_OPERATOR (modulo, b == 0 ? 0 : a % b)
/* clang-format on */

const FilterOperatorInfo filter_operators[] = {
  [FILTER_OR] = { "||", FILTER_LEVEL_LOGIC, 1, either },
  [FILTER_AND] = { "&&", FILTER_LEVEL_LOGIC, 2, both },
  [FILTER_BIT_OR] = { "|", FILTER_LEVEL_LOGIC, 3, bit_or },
  [FILTER_BIT_XOR] = { "^", FILTER_LEVEL_LOGIC, 4, bit_xor },
  [FILTER_BIT_AND] = { "&", FILTER_LEVEL_LOGIC, 5, bit_and },
  [FILTER_EQUAL] = { "==", FILTER_LEVEL_COMPARISON, 6, equal },
  [FILTER_UNEQUAL] = { "!=", FILTER_LEVEL_COMPARISON, 6, unequal },
  [FILTER_GLOB] = { "~", FILTER_LEVEL_COMPARISON, 6, NULL },
  [FILTER_LESS] = { "<", FILTER_LEVEL_COMPARISON, 7, less },
  [FILTER_GREATER] = { ">", FILTER_LEVEL_COMPARISON, 7, greater },
  [FILTER_AT_MOST] = { "<=", FILTER_LEVEL_COMPARISON, 7, at_most },
  [FILTER_AT_LEAST] = { ">=", FILTER_LEVEL_COMPARISON, 7, at_least },
  [FILTER_SHIFT_LEFT] = { "<<", FILTER_LEVEL_ARITHMETIC, 8, shift_left },
  [FILTER_SHIFT_RIGHT] = { ">>", FILTER_LEVEL_ARITHMETIC, 8, shift_right },
  [FILTER_ADD] = { "+", FILTER_LEVEL_ARITHMETIC, 9, add },
  [FILTER_SUBTRACT] = { "-", FILTER_LEVEL_ARITHMETIC, 9, subtract },
  [FILTER_MULTIPLY] = { "*", FILTER_LEVEL_ARITHMETIC, 10, multiply },
  [FILTER_DIVIDE] = { "/", FILTER_LEVEL_ARITHMETIC, 10, divide },
  [FILTER_REMAINDER] = { "%", FILTER_LEVEL_ARITHMETIC, 10, modulo },
};

guint64
filter_operator_apply (FilterOperator op, guint64 left, guint64 right)
{
  g_assert (filter_operators[op].apply != NULL);

  filter_operators[op].apply (&left, &right, 1);
  return left;
}

gboolean
filter_operator_is_test (FilterOperator op)
{
  return op == FILTER_AND || op == FILTER_OR || filter_operators[op].level == FILTER_LEVEL_COMPARISON;
}
