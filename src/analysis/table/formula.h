/* Arithmetic on metrics: numbers, names, + - * / ^, parentheses, and min, max, abs, sqrt, log and sum. A name that
 * is not a plain word goes in double quotes. sum(NAME) is the metric's total. */
#pragma once

#include "base/error.h"

typedef struct _StrataFormula StrataFormula;

typedef struct
{
  char *name;
  gboolean total; /* it is sum(NAME), so it takes the total rather than the value of the row */
} StrataFormulaInput;

StrataFormula *strata_formula_parse (const char *text, GError **error);
void strata_formula_free (StrataFormula *self);
/* StrataFormulaInput: what strata_formula_evaluate() needs a value for, in this order. */
const GArray *strata_formula_get_inputs (const StrataFormula *self);
/* Returns NAN if an input is NAN, or if the result is undefined, as after a division by zero. */
double strata_formula_evaluate (const StrataFormula *self, const double *inputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataFormula, strata_formula_free)
