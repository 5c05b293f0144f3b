#include "readers/hpctoolkit/value-table.h"

#include <math.h>

/* A number outside these is not a measurement: real files hold denormals, and DBL_MIN stands for "no value". */
#define LEAST_VALUE 1e-200
#define GREATEST_VALUE 1e200

/* Sums that were added in another order can differ by far more than one rounding, which is not damage. */
#define HARMLESS_EXCESS 1e-5

static HpcCell *
ensure_cell (HpcValueTable *self, guint32 context, guint32 metric)
{
  guint32 id = strata_interner_add (&self->keys, context, metric);

  if (self->cells == NULL)
    self->cells = g_array_new (FALSE, TRUE, sizeof (HpcCell));
  if (id == self->cells->len)
    g_array_set_size (self->cells, id + 1);
  return &g_array_index (self->cells, HpcCell, id);
}

void
hpc_value_table_add (HpcValueTable *self, guint32 context, guint32 included_in, guint32 metric, double value)
{
  if (isnan (value) || fabs (value) > GREATEST_VALUE)
    self->has_invalid = TRUE;
  else if (fabs (value) >= LEAST_VALUE)
    {
      ensure_cell (self, context, metric)->stored += value;
      if (included_in != STRATA_NONE)
        ensure_cell (self, included_in, metric)->children += value;
    }
}

double
hpc_value_table_find_stored (const HpcValueTable *self, guint32 context, guint32 metric)
{
  guint32 id = strata_interner_find (&self->keys, context, metric);

  return id != STRATA_NONE ? g_array_index (self->cells, HpcCell, id).stored : 0;
}

double
hpc_value_table_get_exclusive (const HpcValueTable *self, guint32 cell, double precision)
{
  HpcCell values = g_array_index (self->cells, HpcCell, cell);
  double own = values.stored - values.children, size = fabs (values.stored) + fabs (values.children);

  if (fabs (own) <= precision * size || (own < 0 && -own <= HARMLESS_EXCESS * size))
    return 0;
  return own < 0 && values.stored >= 0 && values.children > 0 ? NAN : own;
}

void
hpc_value_table_clear (HpcValueTable *self)
{
  strata_interner_clear (&self->keys);
  g_clear_pointer (&self->cells, g_array_unref);
  *self = (HpcValueTable){ 0 };
}
