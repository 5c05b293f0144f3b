#include "analysis/details/call-statistics.h"

#include "analysis/grouping/grouping.h"
#include "base/sort.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

static const struct
{
  StrataOperation operation;
  const char *metric;
  const char *titles[3];
} directions[] = {
  { STRATA_OPERATION_READ, "ioreadcnt", { N_ ("Smallest Read"), N_ ("Largest Read"), N_ ("Commonest Read") } },
  { STRATA_OPERATION_WRITE, "iowritecnt", { N_ ("Smallest Write"), N_ ("Largest Write"), N_ ("Commonest Write") } },
};

/* A read of 0 bytes marks the end of a file, so 0 is the smallest size only if there is no other. A size is the
 * commonest only if it occurs more often than any other. */
static void
add_direction (StrataPropertyTable *properties, const StrataTotals *by_size, guint direction)
{
  gint64 sizes[3] = { 0 }, most = 0;
  gboolean is_tied = FALSE;

  for (guint i = 0; i < by_size->n_keys; i++)
    {
      gint64 count = strata_totals_get_sum (by_size, directions[direction].metric, i);

      if (count == 0)
        continue;
      sizes[0] = sizes[0] > 0 ? sizes[0] : by_size->keys[i];
      sizes[1] = by_size->keys[i];
      sizes[2] = count > most ? by_size->keys[i] : sizes[2];
      is_tied = count == most || (is_tied && count < most);
      most = MAX (most, count);
    }
  for (guint i = 0; i < G_N_ELEMENTS (sizes) - is_tied && most > 0; i++)
    {
      g_autofree char *size = sizes[i] > 0 ? strata_format_value (STRATA_UNIT_BYTES, sizes[i]) : g_strdup ("0 B");
      g_autofree char *count = strata_format_value (STRATA_UNIT_COUNT, most);
      g_autofree char *counted = g_strdup_printf ("%s × %s", size, count);

      strata_property_table_add (properties, _ (directions[direction].titles[i]), i == 2 ? counted : size, sizes[i]);
      strata_property_table_take_filter (
          properties, g_strdup_printf ("OP == '%s' && SIZE == %" G_GINT64_FORMAT,
                                       strata_operations[directions[direction].operation].id, sizes[i]));
    }
}

gboolean
strata_property_table_add_sizes (StrataPropertyTable *properties, StrataQuery *query, GCancellable *cancellable,
                                 GError **error)
{
  StrataGrouping grouping = { STRATA_IO_KINDS, STRATA_FIELD_AMOUNT };
  g_autoptr (StrataTotals) by_size = strata_totals_compute (query, &grouping, cancellable, error);

  for (guint i = 0; by_size != NULL && i < G_N_ELEMENTS (directions); i++)
    add_direction (properties, by_size, i);
  return by_size != NULL;
}

/* One scan counts the durations in narrow bins, and a second sorts just those in the bins that hold a wanted rank. */
#define BIN_BITS 6
#define N_BINS (64 << BIN_BITS)

static const struct
{
  guint percent;
  const char *title;
} ranks[] = { { 50, N_ ("Median Duration") }, { 99, N_ ("99th Percentile") }, { 100, N_ ("Longest") } };

#define N_RANKS G_N_ELEMENTS (ranks)

typedef struct
{
  guint64 counts[STRATA_MAX_WORKERS][N_BINS];
  guint bins[N_RANKS];      /* the bin that holds each rank */
  guint64 indices[N_RANKS]; /* of each rank's duration among the sorted members of its bin */
  GArray *members[N_RANKS]; /* StrataSortEntry */
  GMutex lock;
} Ranking;

static guint
find_bin (gint64 duration)
{
  if (duration < 1 << BIN_BITS)
    return MAX (duration, 0);

  guint shift = 63 - __builtin_clzll (duration) - BIN_BITS;
  return (shift << BIN_BITS) + (duration >> shift);
}

static void
count_durations (StrataBatch *batch, gpointer data)
{
  guint64 *counts = ((Ranking *) data)->counts[batch->worker];
  const gint64 *durations = strata_batch_get_field (batch, STRATA_FIELD_DURATION);
  const gint64 *counted = strata_batch_get_measure (batch, STRATA_MEASURE_COUNT);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    counts[find_bin (durations[i])] += counted[i];
}

static void
collect_durations (StrataBatch *batch, gpointer data)
{
  Ranking *ranking = data;
  const gint64 *durations = strata_batch_get_field (batch, STRATA_FIELD_DURATION);
  const gint64 *counted = strata_batch_get_measure (batch, STRATA_MEASURE_COUNT);

  for (guint i = 0; i < batch->n_events; i++)
    for (guint rank = 0, bin = find_bin (durations[i]); rank < N_RANKS; rank++)
      if (bin == ranking->bins[rank] && counted[i])
        {
          StrataSortEntry entry = { durations[i] };

          g_mutex_lock (&ranking->lock);
          g_array_append_val (ranking->members[rank], entry);
          g_mutex_unlock (&ranking->lock);
        }
}

static void
find_ranks (Ranking *ranking)
{
  guint64 *counts = ranking->counts[0], total = 0;

  for (guint bin = 0; bin < N_BINS; bin++)
    {
      for (guint worker = 1; worker < STRATA_MAX_WORKERS; worker++)
        counts[bin] += ranking->counts[worker][bin];
      total += counts[bin];
    }
  for (guint rank = 0; rank < N_RANKS && total > 0; rank++)
    {
      ranking->indices[rank] = (total * ranks[rank].percent + 99) / 100 - 1;
      while (ranking->indices[rank] >= counts[ranking->bins[rank]])
        ranking->indices[rank] -= counts[ranking->bins[rank]++];
    }
}

gboolean
strata_property_table_add_latencies (StrataPropertyTable *properties, StrataQuery *query, StrataKind kind,
                                     GCancellable *cancellable, GError **error)
{
  const StrataEvents *events = strata_query_get_events (query, kind, STRATA_FIELD_BIT (STRATA_FIELD_DURATION));
  g_autofree Ranking *ranking = g_new0 (Ranking, 1);

  if (!strata_scan (query, events, NULL, count_durations, ranking, cancellable, error))
    return FALSE;
  find_ranks (ranking);
  for (guint rank = 0; rank < N_RANKS; rank++)
    ranking->members[rank] = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));

  g_mutex_init (&ranking->lock);
  gboolean finished = strata_scan (query, events, NULL, collect_durations, ranking, cancellable, error);
  g_mutex_clear (&ranking->lock);

  for (guint rank = 0; rank < N_RANKS; rank++)
    {
      g_autoptr (GArray) members = ranking->members[rank];

      if (!finished || members->len == 0)
        continue;
      strata_sort_entries ((StrataSortEntry *) members->data, members->len);

      gint64 duration = g_array_index (members, StrataSortEntry, ranking->indices[rank]).key;
      strata_property_table_add_value (properties, _ (ranks[rank].title), STRATA_UNIT_NS, duration);
      strata_property_table_take_filter (properties, g_strdup_printf ("KIND == '%s' && LATENCY >= %" G_GINT64_FORMAT,
                                                                      strata_kinds[kind].id, duration));
    }
  return finished;
}
