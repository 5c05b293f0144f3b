#include "readers/common/rank-set.h"

#define BIT(rank) (G_GUINT64_CONSTANT (1) << ((rank) % 64))

void
strata_rank_set_init (StrataRankSet *self, guint32 limit)
{
  G_STATIC_ASSERT (6 * STRATA_RANK_SET_LEVELS >= 8 * sizeof limit);

  self->n_levels = 0;
  do
    {
      limit = limit / 64 + 1;
      self->levels[self->n_levels++] = g_new0 (guint64, limit);
    }
  while (limit > 1);
}

void
strata_rank_set_clear (StrataRankSet *self)
{
  for (guint level = 0; level < self->n_levels; level++)
    g_free (self->levels[level]);
}

void
strata_rank_set_add (StrataRankSet *self, guint32 rank)
{
  for (guint level = 0; level < self->n_levels; level++, rank /= 64)
    self->levels[level][rank / 64] |= BIT (rank);
}

gboolean
strata_rank_set_remove (StrataRankSet *self, guint32 rank)
{
  if (!(self->levels[0][rank / 64] & BIT (rank)))
    return FALSE;
  for (guint level = 0; level < self->n_levels; level++, rank /= 64)
    if ((self->levels[level][rank / 64] &= ~BIT (rank)) != 0)
      break;
  return TRUE;
}

static inline guint
find_outermost (guint64 word, gboolean highest)
{
  return highest ? 63 - __builtin_clzll (word) : __builtin_ctzll (word);
}

static inline guint32
find_neighbor (const StrataRankSet *self, guint32 rank, gboolean below)
{
  for (guint level = 0; level < self->n_levels; level++, rank /= 64)
    {
      guint64 side = self->levels[level][rank / 64] & (below ? BIT (rank) - 1 : ~(BIT (rank) | (BIT (rank) - 1)));

      if (side == 0)
        continue;
      rank = rank / 64 * 64 + find_outermost (side, below);
      while (level-- > 0)
        rank = rank * 64 + find_outermost (self->levels[level][rank], below);
      return rank;
    }
  return STRATA_NONE;
}

guint32
strata_rank_set_find_below (const StrataRankSet *self, guint32 rank)
{
  return find_neighbor (self, rank, TRUE);
}

guint32
strata_rank_set_find_above (const StrataRankSet *self, guint32 rank)
{
  return find_neighbor (self, rank, FALSE);
}
