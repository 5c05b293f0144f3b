/* A database stores inclusive values, whereas an event holds what was spent in one context itself. This works out
 * the latter: a context's value less those of its children. */
#pragma once

#include "base/interner.h"

typedef struct
{
  double stored;
  double children;
} HpcCell;

/* Zero-initialise it. */
typedef struct
{
  StrataInterner keys; /* (context, metric) */
  GArray *cells;       /* HpcCell, in the same order */
  gboolean has_junk;   /* a value was infinite or not a number */
} HpcCosts;

/* @payer is the context whose value includes @value, or STRATA_NONE. */
void hpc_costs_add (HpcCosts *self, guint32 context, guint32 payer, guint32 metric, double value);
/* 0 if nothing is stored. */
double hpc_costs_find_stored (const HpcCosts *self, guint32 context, guint32 metric);
/* The cell's own cost: 0 if that is within the rounding of the stored values, NAN if the children exceed them. */
double hpc_costs_get_own (const HpcCosts *self, guint32 cell, double precision);
void hpc_costs_clear (HpcCosts *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HpcCosts, hpc_costs_clear)
