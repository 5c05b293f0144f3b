/* Every metric for each node that the query's events reach. The nodes are put in depth-first order, so that all
 * that lies under one is a range of positions, and the sum over any range is one subtraction. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/stacks/paths-private.h"

typedef struct
{
  guint32 node;
  guint32 parent; /* a position */
  guint32 end;    /* the position after its last descendant */
  guint32 call;   /* the position at which its function was entered: its own, unless it is a loop or statement */
  guint32 function;
} StrataTreePosition;

/* Position 0 is the root, which has no cost of its own. */
typedef struct
{
  StrataQuery *query;
  StrataPaths *paths;
  guint32 n_positions;
  StrataTreePosition *positions;
  guint8 *measured; /* for each metric of the profile */
  guint n_slots;    /* a slot for each metric that is not 0 throughout */
  /* The slots, and then one sum for each StrataMetricGroup. That sum is not 0 where a process that measured the group
   * has events. */
  guint n_sums;
  guint *slot_metrics;
  guint leading_slot; /* the slot that decides what is costliest */
  guint8 *unlisted;   /* by function: an entry point without a cost of its own, which only trees of calls show */
  guint64 *sums;      /* [position][slot]: over all earlier positions */
} StrataTreeSums;

/* @on_cpu_only is as in StrataGrouping. */
StrataTreeSums *strata_tree_sums_compute (StrataQuery *query, StrataKinds kinds, gboolean on_cpu_only,
                                          GCancellable *cancellable, GError **error);
void strata_tree_sums_free (StrataTreeSums *self);
/* Whether any events end at this position. */
gboolean strata_tree_sums_has_cost (const StrataTreeSums *self, guint32 position);
/* The position at which the caller of this position's function was entered; 0 if it has none. */
guint32 strata_tree_sums_get_caller (const StrataTreeSums *self, guint32 position);

static inline gint64
strata_tree_sums_get (const StrataTreeSums *self, guint slot, guint32 start, guint32 end)
{
  return (gint64) (self->sums[(gsize) end * self->n_sums + slot] - self->sums[(gsize) start * self->n_sums + slot]);
}

static inline gboolean
strata_tree_sums_is_listed (const StrataTreeSums *self, guint32 position)
{
  return !self->unlisted[self->positions[position].function];
}

static inline gboolean
strata_tree_sums_is_call (const StrataTreeSums *self, guint32 position)
{
  return self->positions[position].call == position;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataTreeSums, strata_tree_sums_free)
