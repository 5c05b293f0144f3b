/* Growing lists of cells. */
#pragma once

#include "chart/bins.h"

/* Sorts the cells, and sums those with the same bin and key. */
void strata_cells_settle (StrataCells *self);
void strata_cells_make_room (StrataCells *self);
/* Leaves @other empty. */
void strata_cells_take (StrataCells *self, StrataCells *other);
void strata_cells_clear (StrataCells *self);

/* Events come mostly in order of time, so the cell to add to is nearly always among the last few. */
static inline void
strata_cells_add (StrataCells *self, guint32 bin, guint32 key, double weight)
{
  for (guint i = self->n_cells; i-- > 0 && self->n_cells - i <= 8 && self->cells[i].bin == bin;)
    if (self->cells[i].key == key)
      {
        self->cells[i].weight += weight;
        return;
      }
  if (self->n_cells == self->capacity)
    strata_cells_make_room (self);
  self->cells[self->n_cells++] = (StrataCell){ bin, key, weight };
}
