#include "chart/figures/flame-tree.h"

#include "base/sort.h"
#include "base/text.h"

#include <math.h>

guint32
strata_flame_tree_get_parent (const StrataChart *chart, guint32 row)
{
  const StrataTable *table = chart->table;

  if (row >= table->n_rows)
    return STRATA_NONE;
  return table->parents != NULL && table->parents[row] != STRATA_NONE ? table->parents[row] : table->n_rows;
}

/* The bits of doubles that are not negative sort as their values do. Negating them puts the heaviest first. */
static gint64
get_sort_key (double weight)
{
  gint64 bits;

  memcpy (&bits, &weight, sizeof bits);
  return -bits;
}

static void
link_children (StrataFlameTree *self, const StrataChart *chart)
{
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, self->root + 1);
  guint n = 0;

  for (guint32 row = 0; row < self->root; row++)
    if (self->weights[row] > 0)
      {
        order[n++] = (StrataSortEntry){ get_sort_key (self->weights[row]), row };
        self->first_child[strata_flame_tree_get_parent (chart, row)]++;
      }
  strata_sort_entries (order, n);
  for (guint32 row = 0; row <= self->root; row++)
    self->first_child[row + 1] += self->first_child[row];
  while (n-- > 0)
    self->children[--self->first_child[strata_flame_tree_get_parent (chart, order[n].item)]] = order[n].item;
}

StrataFlameTree *
strata_flame_tree_new (const StrataChart *chart)
{
  StrataFlameTree *self = g_new0 (StrataFlameTree, 1);
  guint32 root = chart->table->n_rows;

  *self = (StrataFlameTree){ strata_series_find (chart), root,
                             g_new (double, root + 1),   g_new (guint32, root + 1),
                             g_new0 (guint32, root + 2), g_new0 (guint32, root + 1) };
  g_mutex_init (&self->lock);
  for (guint32 row = 0; row <= root; row++)
    self->weights[row] = fmax (strata_chart_get_value (chart, chart->column, row), 0)
                         + fmax (strata_chart_get_value (chart, self->series.baseline, row), 0);
  for (guint32 row = 0; row < root; row++)
    {
      guint32 parent = strata_flame_tree_get_parent (chart, row);

      g_assert (parent < row || parent == root);
      self->depths[row] = self->depths[parent] + 1;
    }
  link_children (self, chart);
  return self;
}

void
strata_flame_tree_free (StrataFlameTree *self)
{
  g_mutex_clear (&self->lock);
  g_bytes_unref (self->matches);
  g_free (self->search);
  g_free (self->weights);
  g_free (self->children);
  g_free (self->first_child);
  g_free (self->depths);
  g_free (self);
}

static GBytes *
find_matches (const StrataChart *chart, const char *text)
{
  const StrataFlameTree *self = chart->data;
  g_autofree char *needle = g_utf8_casefold (text, -1);
  guint8 *matches = g_new0 (guint8, self->root + 1);

  for (guint32 row = 0; row < self->root; row++)
    if (self->weights[row] > 0)
      {
        g_autofree char *name = strata_table_dup_name (chart->table, row);

        matches[row] = (strata_text_contains (name, needle) ? STRATA_MATCH_SELF : 0)
                       | (matches[strata_flame_tree_get_parent (chart, row)] != 0 ? STRATA_MATCH_ABOVE : 0);
      }
  for (guint32 row = self->root; row-- > 0;)
    if (matches[row] & (STRATA_MATCH_SELF | STRATA_MATCH_BELOW))
      matches[strata_flame_tree_get_parent (chart, row)] |= STRATA_MATCH_BELOW;
  return g_bytes_new_take (matches, self->root + 1);
}

GBytes *
strata_flame_tree_search (const StrataChart *chart, const char *text)
{
  StrataFlameTree *self = chart->data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (g_strcmp0 (self->search, text) != 0)
    {
      g_free (self->search);
      g_bytes_unref (self->matches);
      self->search = g_strdup (text);
      self->matches = find_matches (chart, text);
    }
  return g_bytes_ref (self->matches);
}

double
strata_flame_tree_sum_matches (const StrataChart *chart, const guint8 *matches)
{
  double sum = 0;

  for (guint32 row = 0; row < chart->table->n_rows; row++)
    if ((matches[row] & (STRATA_MATCH_SELF | STRATA_MATCH_ABOVE)) == STRATA_MATCH_SELF)
      sum += strata_chart_get_value (chart, chart->column, row);
  return sum;
}
