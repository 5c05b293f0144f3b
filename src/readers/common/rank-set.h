/* A set of small numbers, such as the ranks of heap addresses, that finds a member's neighbours in a few steps. The
 * lowest level has a bit for each number, and each level above has a bit for each word below that is not empty. */
#pragma once

#include "base/interner.h"

/* Enough for 32 bits, at 6 a level. */
#define STRATA_RANK_SET_LEVELS 6

typedef struct
{
  guint64 *levels[STRATA_RANK_SET_LEVELS];
  guint n_levels;
} StrataRankSet;

/* For numbers below @limit. */
void strata_rank_set_init (StrataRankSet *self, guint32 limit);
void strata_rank_set_clear (StrataRankSet *self);
void strata_rank_set_add (StrataRankSet *self, guint32 rank);
/* Returns whether it was a member. */
gboolean strata_rank_set_remove (StrataRankSet *self, guint32 rank);
/* The nearest member on one side, or STRATA_NONE. */
guint32 strata_rank_set_find_below (const StrataRankSet *self, guint32 rank);
guint32 strata_rank_set_find_above (const StrataRankSet *self, guint32 rank);
