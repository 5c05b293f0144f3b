/* A cell is the time that one state, call or function took in one bin of a timeline's track. This is a growing list of
 * them. */
#pragma once

#include <glib.h>

typedef struct
{
  guint32 bin;
  guint32 key;   /* a category or a function; in a track of stacks, a node */
  double weight; /* the ns that its events cover in the bin; at least 1 for each */
} StrataCell;

/* The cells of one track. strata_cells_merge() sorts them by bin and then by key. */
typedef struct
{
  StrataCell *cells;
  guint n_cells;
  guint capacity;
} StrataCells;

/* Sorts the cells, and sums those with the same bin and key. */
void strata_cells_merge (StrataCells *self);
void strata_cells_make_room (StrataCells *self);
/* Appends the cells of @other, and leaves it empty. */
void strata_cells_move_from (StrataCells *self, StrataCells *other);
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
