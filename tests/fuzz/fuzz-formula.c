#include "analysis/table/formula.h"
#include "target.h"

#include <math.h>

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, (gssize) size);
  g_autoptr (GError) error = NULL;
  g_autoptr (StrataFormula) formula = strata_formula_parse (text, &error);

  if (formula == NULL)
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return 0;
    }

  guint n_inputs = strata_formula_get_inputs (formula)->len;
  g_autofree double *inputs = g_new (double, n_inputs);
  for (guint i = 0; i < n_inputs; i++)
    inputs[i] = i;
  g_assert_false (isinf (strata_formula_evaluate (formula, inputs)));
  return 0;
}
