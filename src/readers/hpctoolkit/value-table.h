/* Works out exclusive values. A database stores inclusive ones, whereas an event holds what was spent in one context
 * itself: the context's value less those of its children. */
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
  StrataInterner keys;  /* (context, metric) */
  GArray *cells;        /* HpcCell, in the same order */
  gboolean has_invalid; /* a value was infinite or not a number */
} HpcValueTable;

/* @included_in is the context whose value includes @value, or STRATA_NONE. */
void hpc_value_table_add (HpcValueTable *self, guint32 context, guint32 included_in, guint32 metric, double value);
/* 0 if nothing is stored. */
double hpc_value_table_find_stored (const HpcValueTable *self, guint32 context, guint32 metric);
/* The cell's exclusive value: 0 if that is within the rounding of the stored values, NAN if the children exceed
 * them. */
double hpc_value_table_get_exclusive (const HpcValueTable *self, guint32 cell, double precision);
void hpc_value_table_clear (HpcValueTable *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HpcValueTable, hpc_value_table_clear)
