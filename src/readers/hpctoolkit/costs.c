#include "readers/hpctoolkit/costs.h"

#include <math.h>

/* Beyond these a number is no measurement: real files hold denormals, and DBL_MIN stands for "no value". */
#define LEAST_VALUE 1e-200
#define GREATEST_VALUE 1e200

/* Sums that were added in another order can differ by far more than one rounding, and are not damaged for that. */
#define HARMLESS_EXCESS 1e-5

static HpcCell *
ensure_cell (HpcCosts *self, guint32 context, guint32 metric)
{
  guint32 id = strata_interner_add (&self->keys, context, metric);

  if (self->cells == NULL)
    self->cells = g_array_new (FALSE, TRUE, sizeof (HpcCell));
  if (id == self->cells->len)
    g_array_set_size (self->cells, id + 1);
  return &g_array_index (self->cells, HpcCell, id);
}

void
hpc_costs_add (HpcCosts *self, guint32 context, guint32 payer, guint32 metric, double value)
{
  if (isnan (value) || fabs (value) > GREATEST_VALUE)
    self->has_junk = TRUE;
  else if (fabs (value) >= LEAST_VALUE)
    {
      ensure_cell (self, context, metric)->stored += value;
      if (payer != STRATA_NONE)
        ensure_cell (self, payer, metric)->children += value;
    }
}

double
hpc_costs_find_stored (const HpcCosts *self, guint32 context, guint32 metric)
{
  guint32 id = strata_interner_find (&self->keys, context, metric);

  return id != STRATA_NONE ? g_array_index (self->cells, HpcCell, id).stored : 0;
}

double
hpc_costs_get_own (const HpcCosts *self, guint32 cell, double precision)
{
  HpcCell values = g_array_index (self->cells, HpcCell, cell);
  double own = values.stored - values.children, size = fabs (values.stored) + fabs (values.children);

  if (fabs (own) <= precision * size || (own < 0 && -own <= HARMLESS_EXCESS * size))
    return 0;
  return own < 0 && values.stored >= 0 && values.children > 0 ? NAN : own;
}

void
hpc_costs_clear (HpcCosts *self)
{
  strata_interner_clear (&self->keys);
  g_clear_pointer (&self->cells, g_array_unref);
  *self = (HpcCosts){ 0 };
}
