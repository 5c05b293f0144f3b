#include "analysis/grouping/totals.h"

#include "base/sort.h"

/* Events are summed by category and key, which costs one addition per measure however many metrics there are.
 * The metrics are then sums of categories. Categories that never occur cost no memory. */
typedef struct
{
  guint64 **cells; /* for each category, each key's measures side by side */
  guint8 *used;
  StrataInterner keys_seen;
  gint64 keys[STRATA_CHUNK_SIZE];
} Worker;

typedef struct
{
  const StrataGrouping *grouping;
  StrataTotals *totals;
  const StrataProfile *profile;
  const StrataMeasured *measured;
  guint32 group; /* the group of metrics that is being summed */
  StrataInterner key_indices;
  guint n_categories; /* one more than the metrics cover: the last takes all other categories */
  guint n_cell_keys;  /* each category has cells for this many keys, and for one spare key */
  guint n_measures;
  StrataMeasure measures[STRATA_N_MEASURES];
  Worker *workers[STRATA_MAX_WORKERS];
} Summing;

static Worker *
get_worker (Summing *summing, const StrataBatch *batch)
{
  if (summing->workers[batch->worker] == NULL)
    summing->workers[batch->worker] = g_new0 (Worker, 1);
  return summing->workers[batch->worker];
}

static const gint64 *
get_keys (const StrataGrouping *grouping, StrataBatch *batch, Worker *worker)
{
  if (grouping->key_func == NULL)
    return strata_batch_get_field (batch, grouping->field);
  grouping->key_func (batch, worker->keys, grouping->data);
  return worker->keys;
}

static void
collect_keys (StrataBatch *batch, gpointer data)
{
  Summing *summing = data;
  Worker *worker = get_worker (summing, batch);
  const gint64 *keys = get_keys (summing->grouping, batch, worker);

  for (guint i = 0; i < batch->n_events; i++)
    if (i == 0 || keys[i] != keys[i - 1])
      strata_interner_add (&worker->keys_seen, keys[i], 0);
}

/* Inlined for the usual numbers of measures, so that the inner loop unrolls. */
G_ALWAYS_INLINE static inline void
add_events (const Summing *summing, StrataBatch *batch, Worker *worker, const gint64 *keys, guint n_measures)
{
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *values[STRATA_N_MEASURES];
  guint64 n_keys = summing->n_cell_keys, last_category = summing->n_categories - 1;
  guint8 *used = worker->used;
  guint64 **cells = worker->cells;

  for (guint slot = 0; slot < n_measures; slot++)
    values[slot] = strata_batch_get_measure (batch, summing->measures[slot]);
  for (gsize i = 0, n = batch->n_events; i < n; i++)
    {
      guint64 **sums = &cells[MIN ((guint64) categories[i], last_category)];
      /* The spare key takes the events that are left out. */
      guint64 key = MIN ((guint64) keys[i], n_keys);

      if (G_UNLIKELY (*sums == NULL))
        *sums = g_new0 (guint64, (n_keys + 1) * n_measures + 1);

      guint64 *cell = *sums + key * n_measures;
#pragma GCC unroll 4
      for (guint slot = 0; slot < n_measures; slot++)
        cell[slot] += values[slot][i];
      used[key] = TRUE;
    }
}

static inline guint
get_key (const Summing *summing, guint cell_key)
{
  return summing->grouping->key_of_value != NULL ? summing->grouping->key_of_value[cell_key] : cell_key;
}

static void
mark_measured (const Summing *summing, const StrataBatch *batch, const gint64 *keys)
{
  for (guint group = 0; group < summing->measured->n_groups; group++)
    if (strata_profile_measures (summing->profile, batch->chunk->process, summing->measured->groups[group].metric))
      for (guint i = 0; i < batch->n_events; i++)
        __atomic_store_n (
            &summing->totals->measured_in[group][get_key (summing, MIN ((guint64) keys[i], summing->n_cell_keys))],
            TRUE, __ATOMIC_RELAXED);
}

static void
add_batch (StrataBatch *batch, gpointer data)
{
  Summing *summing = data;
  Worker *worker = get_worker (summing, batch);
  const gint64 *keys = get_keys (summing->grouping, batch, worker);

  if (summing->grouping->n_keys == 0)
    {
      for (guint i = 0; i < batch->n_events; i++)
        worker->keys[i] = strata_interner_find (&summing->key_indices, keys[i], 0);
      keys = worker->keys;
    }
  if (worker->used == NULL)
    {
      worker->used = g_new0 (guint8, summing->n_cell_keys + 1);
      worker->cells = g_new0 (guint64 *, summing->n_categories);
    }
  mark_measured (summing, batch, keys);
  if (summing->n_measures == 2)
    add_events (summing, batch, worker, keys, 2);
  else if (summing->n_measures == 3)
    add_events (summing, batch, worker, keys, 3);
  else
    add_events (summing, batch, worker, keys, summing->n_measures);
}

static void
clear_workers (Summing *summing)
{
  for (guint i = 0; i < STRATA_MAX_WORKERS; i++)
    {
      g_autofree Worker *worker = g_steal_pointer (&summing->workers[i]);

      if (worker == NULL)
        continue;
      for (guint category = 0; worker->cells != NULL && category < summing->n_categories; category++)
        g_free (worker->cells[category]);
      g_free (worker->cells);
      g_free (worker->used);
      strata_interner_clear (&worker->keys_seen);
    }
}

static void
summing_clear (Summing *summing)
{
  clear_workers (summing);
  strata_interner_clear (&summing->key_indices);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Summing, summing_clear)

static const StrataEvents *
get_events (const Summing *summing, StrataKind kind)
{
  if (!(summing->grouping->kinds & STRATA_KIND_BIT (kind)))
    return NULL;
  return strata_query_get_events (summing->totals->query, kind, STRATA_FIELD_BIT (summing->grouping->field));
}

/* Finds the keys that occur, and gives them indices in rising order. */
static gboolean
number_keys (Summing *summing, GCancellable *cancellable, GError **error)
{
  StrataTotals *totals = summing->totals;
  g_autoptr (GArray) seen = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));

  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if (!strata_scan_pieces (totals->query, get_events (summing, kind), summing->grouping->periods, NULL, collect_keys,
                             summing, cancellable, error))
      return FALSE;

  for (guint i = 0; i < STRATA_MAX_WORKERS; i++)
    for (guint id = 0; summing->workers[i] != NULL && id < summing->workers[i]->keys_seen.len; id++)
      {
        StrataSortEntry entry = { (gint64) summing->workers[i]->keys_seen.pairs[id].a, 0 };

        g_array_append_val (seen, entry);
      }
  clear_workers (summing);
  strata_sort_entries ((StrataSortEntry *) seen->data, seen->len);

  totals->keys = g_new (gint64, seen->len + 1);
  for (guint i = 0; i < seen->len; i++)
    {
      gint64 key = g_array_index (seen, StrataSortEntry, i).key;

      totals->keys[strata_interner_add (&summing->key_indices, key, 0)] = key;
    }
  totals->n_keys = summing->key_indices.len;
  return TRUE;
}

/* Adds @measure if it is new, and returns its slot among a key's cells. */
static guint
include_measure (Summing *summing, StrataMeasure measure)
{
  for (guint slot = 0; slot < summing->n_measures; slot++)
    if (summing->measures[slot] == measure)
      return slot;
  summing->measures[summing->n_measures] = measure;
  return summing->n_measures++;
}

static gint64 *
sum_categories (Summing *summing, const StrataMetric *metric)
{
  gsize slot = include_measure (summing, metric->measure), stride = summing->n_measures;
  guint64 *sums = g_new0 (guint64, summing->totals->n_keys + 1);

  for (guint i = 0; i < STRATA_MAX_WORKERS; i++)
    {
      guint64 **cells = summing->workers[i] != NULL ? summing->workers[i]->cells : NULL;

      for (guint category = metric->first_category; cells != NULL && category <= metric->last_category; category++)
        for (guint key = 0; cells[category] != NULL && key <= summing->n_cell_keys; key++)
          sums[get_key (summing, key)] += cells[category][key * stride + slot];
    }
  sums[summing->totals->n_keys] = 0;
  return (gint64 *) sums;
}

static gboolean
is_being_summed (const Summing *summing, StrataKind kind, guint index)
{
  const StrataMetric *metric = strata_profile_get_metric (summing->profile, index);

  return metric->kind == kind && summing->measured->is_measured[index]
         && summing->measured->group_of[index] == summing->group
         && (!summing->grouping->on_cpu_only || strata_metric_is_on_cpu (metric));
}

static gboolean
measures_group (const StrataChunk *outline, gpointer data)
{
  const Summing *summing = data;

  return summing->group == STRATA_NONE
         || strata_profile_measures (summing->profile, outline->process,
                                     summing->measured->groups[summing->group].metric);
}

/* A metric counts only the events of the processes that measured it, so each group of metrics takes a scan. */
static gboolean
sum_group (Summing *summing, const StrataEvents *events, GCancellable *cancellable, GError **error)
{
  StrataTotals *totals = summing->totals;
  const StrataProfile *profile = summing->profile;

  summing->n_categories = 1;
  summing->n_measures = 0;
  for (guint i = 0; i < profile->metrics->len; i++)
    if (is_being_summed (summing, events->kind, i))
      {
        summing->n_categories = MAX (summing->n_categories, strata_profile_get_metric (profile, i)->last_category + 2);
        include_measure (summing, strata_profile_get_metric (profile, i)->measure);
      }
  if (summing->n_measures == 0)
    return TRUE;
  if (!strata_scan_pieces (totals->query, events, summing->grouping->periods, measures_group, add_batch, summing,
                           cancellable, error))
    return FALSE;

  for (guint i = 0; i < profile->metrics->len; i++)
    if (is_being_summed (summing, events->kind, i))
      totals->sums[i] = sum_categories (summing, strata_profile_get_metric (profile, i));
  for (guint i = 0; i < STRATA_MAX_WORKERS; i++)
    for (guint key = 0; summing->workers[i] != NULL && key <= summing->n_cell_keys; key++)
      totals->used[get_key (summing, key)] |= summing->workers[i]->used[key];
  totals->used[totals->n_keys] = FALSE;
  clear_workers (summing);
  return TRUE;
}

StrataTotals *
strata_totals_compute (StrataQuery *query, const StrataGrouping *grouping, GCancellable *cancellable, GError **error)
{
  g_autoptr (StrataTotals) self = g_new0 (StrataTotals, 1);
  g_auto (Summing) summing = { grouping, self, strata_query_get_profile (query), strata_query_get_measured (query) };

  self->query = strata_query_ref (query);
  self->kinds = grouping->kinds;
  self->n_keys = grouping->n_keys;
  self->sums = g_new0 (gint64 *, strata_query_get_profile (query)->metrics->len);
  self->measured_in = g_new0 (guint8 *, summing.measured->n_groups + 1);
  if (grouping->n_keys == 0 && !number_keys (&summing, cancellable, error))
    return NULL;
  self->used = g_new0 (guint8, self->n_keys + 1);
  for (guint group = 0; group < summing.measured->n_groups; group++)
    self->measured_in[group] = g_new0 (guint8, self->n_keys + 1);
  summing.n_cell_keys = grouping->key_of_value != NULL ? grouping->n_values : self->n_keys;

  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      const StrataEvents *events = get_events (&summing, kind);

      for (guint group = 0; events != NULL && group <= summing.measured->n_groups; group++)
        {
          summing.group = group < summing.measured->n_groups ? group : STRATA_NONE;
          if (!sum_group (&summing, events, cancellable, error))
            return NULL;
        }
    }
  return g_steal_pointer (&self);
}

void
strata_totals_free (StrataTotals *self)
{
  for (guint i = 0; i < strata_query_get_profile (self->query)->metrics->len; i++)
    g_free (self->sums[i]);
  g_free (self->sums);
  for (guint8 **keys = self->measured_in; *keys != NULL; keys++)
    g_free (*keys);
  g_free (self->measured_in);
  g_free (self->used);
  g_free (self->keys);
  strata_query_unref (self->query);
  g_free (self);
}

void
strata_totals_add_process (StrataTotals *self, guint index, guint32 process)
{
  const StrataMeasured *measured = strata_query_get_measured (self->query);

  g_assert (index < self->n_keys);
  self->used[index] = TRUE;
  for (guint group = 0; group < measured->n_groups; group++)
    self->measured_in[group][index] |=
        process == STRATA_NONE
        || strata_profile_measures (strata_query_get_profile (self->query), process, measured->groups[group].metric);
}

/* STRATA_NOT_RECORDED if all the key's events are of processes that did not measure the metric. */
static gint64
get_cell (const StrataTotals *self, guint metric, guint index)
{
  guint32 group = strata_query_get_measured (self->query)->group_of[metric];

  if (self->sums[metric] == NULL || (group != STRATA_NONE && !self->measured_in[group][index]))
    return STRATA_NOT_RECORDED;
  return self->sums[metric][index];
}

gint64
strata_totals_get_total (const StrataTotals *self, guint metric)
{
  guint64 total = 0;

  if (self->sums[metric] == NULL)
    return STRATA_NOT_RECORDED;
  for (guint key = 0; key < self->n_keys; key++)
    total += self->sums[metric][key];
  return (gint64) total;
}

static gint64 *
pick_rows (const StrataTotals *self, guint metric, const GArray *indices)
{
  if (self->sums[metric] == NULL)
    return NULL;

  gint64 *values = g_new (gint64, indices->len + 1);
  for (guint row = 0; row < indices->len; row++)
    values[row] = get_cell (self, metric, g_array_index (indices, guint, row));
  values[indices->len] = strata_totals_get_total (self, metric);
  return values;
}

StrataTable *
strata_totals_to_table (const StrataTotals *self, const StrataRowKind *row_kind, StrataTotalsFlags flags)
{
  StrataProfile *profile = strata_query_get_profile (self->query);
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint index = 0; index < self->n_keys; index++)
    if (self->used[index])
      g_array_append_val (indices, index);

  StrataTable *table = strata_table_new (self->query, row_kind, indices->len);
  table->kinds = self->kinds;
  for (guint row = 0; row < indices->len; row++)
    {
      guint index = g_array_index (indices, guint, row);

      table->keys[row] = self->keys != NULL ? self->keys[index] : index;
    }

  for (guint i = 0; i < profile->metrics->len; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (profile, i);
      gboolean only_kind = self->kinds == STRATA_KIND_BIT (metric->kind);
      /* A trace was recorded, but counts only within a time range. */
      gboolean partly_measured = (self->kinds & STRATA_KIND_BIT (metric->kind)) && metric->kind != STRATA_KIND_TRACE
                                 && strata_profile_find_events (profile, metric->kind) != NULL;
      /* Its column stays when a filter leaves only processes that did not measure it. */
      gboolean measured_elsewhere = partly_measured && metric->recorded && !strata_query_measures (self->query, metric);

      if (self->sums[i] == NULL && !measured_elsewhere
          && !((flags & STRATA_TOTALS_UNMEASURED) && (only_kind || partly_measured)))
        continue;

      StrataColumn *column = strata_table_take_metric (table, metric, STRATA_FLAVOR_NONE, pick_rows (self, i, indices));
      if (flags & STRATA_TOTALS_SHOW_ALL)
        column->flags &= ~STRATA_COLUMN_HIDDEN;
    }
  table->sort = strata_table_find_leading_column (table);
  return table;
}
