#include "chart/timeline/bin-cells.h"

#include <stdlib.h>

/* With fewer cells than this, keeping duplicates is cheaper than merging them. */
#define MERGE_THRESHOLD 65536

static void
sort_by_bin (StrataCells *self)
{
  guint32 last_bin = 0;
  gboolean is_sorted = TRUE;

  for (guint i = 0; i < self->n_cells; i++)
    {
      is_sorted &= self->cells[i].bin >= last_bin;
      last_bin = MAX (last_bin, self->cells[i].bin);
    }
  if (is_sorted)
    return;

  g_autofree guint *starts = g_new0 (guint, last_bin + 2);
  g_autofree StrataCell *unsorted = self->cells;
  self->cells = g_new (StrataCell, self->capacity);
  for (guint i = 0; i < self->n_cells; i++)
    starts[unsorted[i].bin + 1]++;
  for (guint32 bin = 1; bin <= last_bin; bin++)
    starts[bin] += starts[bin - 1];
  for (guint i = 0; i < self->n_cells; i++)
    self->cells[starts[unsorted[i].bin]++] = unsorted[i];
}

static int
compare_keys (const void *a, const void *b)
{
  const StrataCell *first = a, *second = b;

  return (first->key > second->key) - (first->key < second->key);
}

static void
sort_by_key (StrataCell *cells, guint n_cells)
{
  if (n_cells > 24)
    qsort (cells, n_cells, sizeof *cells, compare_keys);
  for (guint i = 1; i < n_cells; i++)
    {
      StrataCell cell = cells[i];
      guint place = i;

      for (; place > 0 && cells[place - 1].key > cell.key; place--)
        cells[place] = cells[place - 1];
      cells[place] = cell;
    }
}

void
strata_cells_merge (StrataCells *self)
{
  guint n_kept = 0;

  sort_by_bin (self);
  for (guint first = 0, end = 0; first < self->n_cells; first = end)
    {
      while (end < self->n_cells && self->cells[end].bin == self->cells[first].bin)
        end++;
      sort_by_key (self->cells + first, end - first);
      for (guint i = first; i < end; i++)
        if (i > first && self->cells[i].key == self->cells[n_kept - 1].key)
          self->cells[n_kept - 1].weight += self->cells[i].weight;
        else
          self->cells[n_kept++] = self->cells[i];
    }
  self->n_cells = n_kept;
}

void
strata_cells_make_room (StrataCells *self)
{
  if (self->n_cells >= MERGE_THRESHOLD)
    strata_cells_merge (self);
  if (self->n_cells >= self->capacity / 2)
    {
      self->capacity = MAX (2 * self->capacity, 64);
      self->cells = g_renew (StrataCell, self->cells, self->capacity);
    }
}

void
strata_cells_move_from (StrataCells *self, StrataCells *other)
{
  if (other->n_cells == 0)
    return;
  self->capacity = self->n_cells + other->n_cells;
  self->cells = g_renew (StrataCell, self->cells, self->capacity);
  memcpy (self->cells + self->n_cells, other->cells, other->n_cells * sizeof (StrataCell));
  self->n_cells = self->capacity;
  strata_cells_clear (other);
}

void
strata_cells_clear (StrataCells *self)
{
  g_free (self->cells);
  *self = (StrataCells){ 0 };
}
