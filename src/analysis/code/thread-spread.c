#include "analysis/code/thread-spread.h"

#include "analysis/code/code-table.h"
#include "analysis/code/counted-threads.h"

#include <math.h>

/* The threads are summed a block at a time, so that memory does not grow with threads times contexts. */
#define CELLS_PER_BLOCK (2 * 1024 * 1024)

/* A thread's values are summed by slot. A slot is a row if the table is a tree, and otherwise a node of the paths. */
typedef struct
{
  const StrataTable *table;
  StrataProfile *profile;
  guint32 n_slots;
  guint32 *slots_of_stacks;
  guint32 *parents;       /* by slot; a parent comes first */
  guint32 *rows;          /* by slot */
  guint8 *is_recursive;   /* by slot: an ancestor has the same row, and so includes it already */
  const guint32 *leaders; /* by thread */
  guint32 first_thread;   /* of the leaders in the current block */
  guint32 n_threads;
  gint64 *row_values;
} Slots;

static void
slots_clear (Slots *self)
{
  g_free (self->slots_of_stacks);
  g_free (self->parents);
  g_free (self->rows);
  g_free (self->is_recursive);
  g_free (self->row_values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Slots, slots_clear)

/* Walks the slots depth first, counting how often each row is on the path. */
static void
find_recursion (Slots *self)
{
  g_autofree guint32 *first_children = g_new0 (guint32, self->n_slots);
  g_autofree guint32 *next_siblings = g_new0 (guint32, self->n_slots);
  g_autofree guint32 *counts = g_new0 (guint32, self->table->n_rows + 1);

  for (guint32 slot = 1; slot < self->n_slots; slot++)
    {
      next_siblings[slot] = first_children[self->parents[slot]];
      first_children[self->parents[slot]] = slot;
    }
  for (guint32 slot = 0; slot != STRATA_NONE;)
    {
      guint32 child = first_children[slot];

      if (child == 0)
        {
          counts[self->rows[slot]]--;
          slot = self->parents[slot];
          continue;
        }
      first_children[slot] = next_siblings[child];
      self->is_recursive[child] = counts[self->rows[child]]++ > 0;
      slot = child;
    }
}

/* Slot 0 is the root. A slot that has no row gets the spare row after the last. */
static void
make_slots (Slots *self, const StrataTable *table)
{
  StrataProfile *profile = strata_query_get_profile (table->query);
  StrataPaths *paths = strata_query_get_paths (table->query);
  const guint32 *rows_of_nodes = strata_code_table_get_rows_of_nodes (table);
  gboolean tree = table->parents != NULL;
  guint32 n_slots = tree ? table->n_rows + 1 : strata_paths_get_n_nodes (paths);

  g_assert (rows_of_nodes != NULL);
  *self = (Slots){ table,
                   profile,
                   n_slots,
                   g_new (guint32, profile->stacks.len),
                   g_new (guint32, n_slots),
                   g_new (guint32, n_slots),
                   g_new0 (guint8, n_slots),
                   .leaders = strata_profile_get_leading_threads (profile),
                   .row_values = g_new (gint64, table->n_rows + 1) };
  for (guint32 stack = 0; stack < profile->stacks.len; stack++)
    {
      guint32 node = strata_paths_get_node (paths, stack);

      self->slots_of_stacks[stack] = tree ? rows_of_nodes[node] + 1 : node;
    }
  self->parents[0] = STRATA_NONE;
  self->rows[0] = tree ? table->n_rows : MIN (rows_of_nodes[STRATA_ROOT_NODE], table->n_rows);
  for (guint32 slot = 1; slot < n_slots; slot++)
    {
      self->parents[slot] = tree ? table->parents[slot - 1] + 1 : strata_paths_get_parent (paths, slot);
      g_assert_cmpuint (self->parents[slot], <, slot);
      self->rows[slot] = tree ? slot - 1 : MIN (rows_of_nodes[slot], table->n_rows);
    }
  find_recursion (self);
}

static void
get_keys (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const Slots *self = data;
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);

  for (guint i = 0; i < batch->n_events; i++)
    {
      gint64 leader = self->leaders[threads[i]] - self->first_thread;

      /* The last key is for threads that lie among the block's but belong to another. */
      keys[i] = leader < self->n_threads ? leader * self->n_slots + self->slots_of_stacks[stacks[i]]
                                         : (gint64) self->n_threads * self->n_slots;
    }
}

/* Welford's method, which stays exact when all values are equal. */
static void
add_value (StrataThreadMoments *moments, double value)
{
  double distance = value - moments->mean;

  moments->min = moments->count == 0 ? value : MIN (moments->min, value);
  moments->max = moments->count == 0 ? value : MAX (moments->max, value);
  moments->mean += distance / ++moments->count;
  moments->squares += distance * (value - moments->mean);
}

/* @own is one thread's own cost in each slot. */
static void
add_thread (Slots *self, StrataColumnSpread *spread, const gint64 *own, gint64 *below)
{
  guint n_rows = self->table->n_rows;
  gboolean exclusive = spread->column->key.flavor == STRATA_FLAVOR_EXCLUSIVE;

  memset (self->row_values, 0, (n_rows + 1) * sizeof *self->row_values);
  memcpy (below, own, self->n_slots * sizeof *below);
  for (guint32 slot = self->n_slots - 1; slot > 0; slot--)
    if (below[slot] != 0)
      {
        below[self->parents[slot]] += below[slot];
        self->row_values[self->rows[slot]] += exclusive ? own[slot] : self->is_recursive[slot] ? 0 : below[slot];
      }
  self->row_values[self->rows[0]] += own[0];
  self->row_values[n_rows] = below[0];

  spread->n_threads++;
  for (guint row = 0; row <= n_rows; row++)
    if (self->row_values[row] != 0)
      add_value (&spread->moments[row], (double) self->row_values[row]);
}

/* The thread after the last that one of the block's leaders stands for. */
static guint32
find_block_end (const Slots *self)
{
  guint32 end = self->profile->threads->len;

  while (end > self->first_thread && self->leaders[end - 1] - self->first_thread >= self->n_threads)
    end--;
  return end;
}

static gboolean
add_block (Slots *self, GArray *spreads, const StrataTotals *counted, GCancellable *cancellable, GError **error)
{
  g_autofree char *threads =
      g_strdup_printf ("(THREAD_INDEX >= %u) && (THREAD_INDEX < %u)", self->first_thread, find_block_end (self));
  g_autoptr (StrataQuery) query = strata_query_narrow (self->table->query, threads, NULL, error);
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_THREAD, get_keys, self,
                              self->n_threads * self->n_slots + 1 };
  g_autoptr (StrataTotals) totals = query != NULL ? strata_totals_compute (query, &grouping, cancellable, error) : NULL;
  g_autofree gint64 *below = g_new (gint64, self->n_slots);

  for (guint i = 0; totals != NULL && i < spreads->len; i++)
    {
      StrataColumnSpread *spread = &g_array_index (spreads, StrataColumnSpread, i);
      gsize metric = strata_profile_get_metric_index (self->profile, spread->column->metric);
      gboolean is_measured = totals->sums[metric] != NULL && (counted == NULL || counted->sums[metric] != NULL);

      for (gsize thread = 0; is_measured && thread < self->n_threads; thread++)
        {
          const gint64 *own = totals->sums[metric] + thread * self->n_slots;
          gsize slot = 0;

          while (counted == NULL && slot < self->n_slots && own[slot] == 0)
            slot++;
          if (counted != NULL ? counted->sums[metric][self->first_thread + thread] != 0
                              : slot < self->n_slots
                                    && !strata_profile_is_launcher_thread (self->profile, self->first_thread + thread))
            add_thread (self, spread, own, below);
        }
    }
  return totals != NULL;
}

static void
column_spread_clear (gpointer data)
{
  g_free (((StrataColumnSpread *) data)->moments);
}

GArray *
strata_spread_compute (const StrataTable *table, const GPtrArray *columns, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) spreads = g_array_new (FALSE, FALSE, sizeof (StrataColumnSpread));
  g_autoptr (StrataTotals) counted = NULL;
  g_auto (Slots) slots = { 0 };

  /* Without a filter, a thread's own values show whether it counts, which saves reading them twice. */
  if (strata_query_get_filter (table->query) != NULL
      && (counted = strata_counted_threads_compute (table->query, cancellable, error)) == NULL)
    return NULL;

  g_array_set_clear_func (spreads, column_spread_clear);
  for (guint i = 0; i < columns->len; i++)
    g_array_append_vals (
        spreads, &(StrataColumnSpread){ columns->pdata[i], 0, g_new0 (StrataThreadMoments, table->n_rows + 1) }, 1);
  make_slots (&slots, table);

  guint32 n_threads = slots.profile->threads->len;
  guint32 block = MAX (1, CELLS_PER_BLOCK / slots.n_slots / MAX (columns->len, 1));
  for (; columns->len > 0 && slots.first_thread < n_threads; slots.first_thread += slots.n_threads)
    {
      slots.n_threads = MIN (block, n_threads - slots.first_thread);
      if (!add_block (&slots, spreads, counted, cancellable, error))
        return NULL;
    }
  return g_steal_pointer (&spreads);
}

StrataSpread
strata_column_spread_get (const StrataColumnSpread *self, guint row)
{
  StrataThreadMoments moments = self->moments[row];
  double scale = self->column->metric->scale != 0 ? self->column->metric->scale : 1;
  double n = self->n_threads, n_zeros = n - moments.count;

  if (self->n_threads == 0)
    return (StrataSpread){ .mean = NAN, NAN, NAN, NAN };
  return (StrataSpread){
    .mean = scale * moments.mean * (moments.count / n),
    .deviation = scale * sqrt ((moments.squares + moments.mean * moments.mean * moments.count * n_zeros / n) / n),
    .min = scale * (n_zeros > 0 ? MIN (moments.min, 0) : moments.min),
    .max = scale * (n_zeros > 0 ? MAX (moments.max, 0) : moments.max),
  };
}
