/* Sums events by their size or by how long they took, in buckets that grow by a factor. Bucket 0 holds the value 0.
 * Every other bucket holds the values above the previous edge, up to and including its own edge. */
#include "analysis/grouping/grouping.h"
#include "analysis/query/record-filters.h"
#include "analysis/views/list.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

#define MAX_BUCKETS 66

typedef struct
{
  StrataUnit unit;
  const char *property; /* what filters call the value */
  gint64 first_edge;
  gint64 factor;
  /* If there is a condition, only the events in the first n_categories count, and only these metrics are shown. The
   * condition is the filter that keeps the same events. */
  const char *condition;
  guint n_categories;
  const char *metrics[8];
  gboolean from_first_edge; /* has rows for the empty buckets below the least value too */
} Histogram;

typedef struct
{
  const Histogram *histogram;
  guint n_buckets;
  gint64 edges[MAX_BUCKETS];
  guint8 by_magnitude[64]; /* the bucket of each power of two */
} Buckets;

static Buckets *
buckets_new (const Histogram *histogram)
{
  Buckets *self = g_new0 (Buckets, 1);

  g_assert (histogram->first_edge > 0 && histogram->factor > 1);
  self->histogram = histogram;
  self->n_buckets = 1;
  for (gint64 edge = histogram->first_edge; edge < G_MAXINT64 / histogram->factor; edge *= histogram->factor)
    self->edges[self->n_buckets++] = edge;
  self->edges[self->n_buckets++] = G_MAXINT64;
  g_assert (self->n_buckets <= MAX_BUCKETS);

  for (guint bit = 0, bucket = 0; bit < 63; bit++)
    {
      while (self->edges[bucket] < (gint64) 1 << bit)
        bucket++;
      self->by_magnitude[bit] = bucket;
    }
  return self;
}

static gint64
find_bucket (const Buckets *self, gint64 value)
{
  if (value <= 0)
    return 0;

  guint bucket = self->by_magnitude[63 - __builtin_clzll (value)];
  while (self->edges[bucket] < value)
    bucket++;
  return bucket;
}

/* NULL for events that have no such value: the amount of a tick or a counter is not a size. */
static const gint64 *
get_values (StrataBatch *batch, StrataUnit unit)
{
  StrataKind kind = batch->events->kind;

  if (unit == STRATA_UNIT_BYTES)
    return strata_kinds[kind].amount_unit == unit ? strata_batch_get_field (batch, STRATA_FIELD_AMOUNT) : NULL;
  return strata_batch_get_field (batch, strata_kind_get_length_field (kind));
}

static void
get_buckets (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const Buckets *buckets = data;
  const gint64 *values = get_values (batch, buckets->histogram->unit);
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  gint64 n_categories = buckets->histogram->condition != NULL ? buckets->histogram->n_categories : G_MAXINT64;

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = categories[i] >= n_categories ? -1 : values != NULL ? find_bucket (buckets, values[i]) : 0;
}

/* "3–4 B" or ">2–4 KiB": both edges in the unit that suits the lower one. */
static char *
dup_bucket_name (const StrataTable *table, gint64 bucket)
{
  const Buckets *buckets = table->data;
  StrataUnit unit = buckets->histogram->unit;
  double low = bucket > 0 ? (double) buckets->edges[bucket - 1] : -1, high = (double) buckets->edges[bucket];
  StrataMultiple multiple = strata_unit_choose_multiple (unit, low > 0 ? low : high);

  if (low + 1 == high)
    return g_strdup_printf ("%.0f %s", high, multiple.symbol);
  if (unit == STRATA_UNIT_BYTES && multiple.size == 1)
    return g_strdup_printf ("%.0f–%.0f %s", low + 1, high, multiple.symbol);
  low /= (double) multiple.size;
  high /= (double) multiple.size;
  return g_strdup_printf (">%.*g–%.*g %s", low < 999 ? 3 : 12, low, high < 999 ? 3 : 12, high, multiple.symbol);
}

static char *
dup_bucket_filter (const StrataTable *table, gint64 bucket)
{
  const Buckets *buckets = table->data;
  const char *property = buckets->histogram->property;
  GString *filter = g_string_new (buckets->histogram->condition);

  if (filter->len > 0)
    g_string_append (filter, " && ");
  if (bucket == 0)
    g_string_append_printf (filter, "!(%s > 0)", property);
  else
    g_string_append_printf (filter, "%s > %" G_GINT64_FORMAT " && %s <= %" G_GINT64_FORMAT, property,
                            buckets->edges[bucket - 1], property, buckets->edges[bucket]);
  return g_string_free (filter, FALSE);
}

static void
add_edge_columns (StrataTable *table)
{
  const StrataColumnFlags flags = STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN;
  const Buckets *buckets = table->data;
  StrataColumn *least = strata_table_add_column (table, "min", _ ("From"), buckets->histogram->unit, flags);
  StrataColumn *most = strata_table_add_column (table, "max", _ ("Up To"), buckets->histogram->unit, flags);

  for (guint row = 0; row < table->n_rows; row++)
    {
      gint64 bucket = table->keys[row];

      least->values[row] = bucket > 0 ? buckets->edges[bucket - 1] + 1 : 0;
      most->values[row] = buckets->edges[bucket];
    }
}

/* Empty buckets between those that have events get rows too, so that the rows form an axis. */
static void
fill_gaps (const Histogram *histogram, StrataTotals *totals)
{
  guint first = 1, end = totals->n_keys;

  while (end > 0 && !totals->used[end - 1])
    end--;
  while (!histogram->from_first_edge && first < end && !totals->used[first])
    first++;
  for (guint bucket = first; bucket < end; bucket++)
    if (!totals->used[bucket])
      strata_totals_add_process (totals, bucket, STRATA_NONE);
}

static StrataQuery *
narrow_to_file (const StrataViewRequest *request, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (request->query);
  const char *name = request->view->subject == STRATA_SUBJECT_FILE ? request->selection[0] : NULL;

  if (name == NULL)
    return strata_query_ref (request->query);
  for (guint i = 0; i < profile->files->len; i++)
    if (g_str_equal (strata_profile_get_file (profile, i)->name, name))
      {
        g_autofree char *filter = strata_file_dup_filter (profile, i);

        return strata_query_narrow (request->query, filter, request->cancellable, error);
      }
  for (guint i = 0; i < profile->files->len; i++)
    if (g_strcmp0 (strata_profile_get_file (profile, i)->label, name) == 0)
      {
        g_autofree char *quoted = strata_text_quote (name);
        g_autofree char *filter = g_strdup_printf ("FILE == %s", quoted);

        return strata_query_narrow (request->query, filter, request->cancellable, error);
      }
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("The recording has no file “%s”. The view “files” lists those that it has."), name);
  return NULL;
}

static StrataTable *
compute_histogram (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind size_rows = { STRATA_SUBJECT_SIZE, dup_bucket_name, dup_bucket_filter, .is_axis = TRUE };
  static const StrataRowKind duration_rows = { STRATA_SUBJECT_DURATION, dup_bucket_name, dup_bucket_filter,
                                               .is_axis = TRUE };
  const Histogram *histogram = request->view->data;
  g_autofree Buckets *buckets = buckets_new (histogram);
  StrataGrouping grouping = { request->view->kinds, STRATA_FIELD_TIME, get_buckets, buckets, buckets->n_buckets };
  g_autoptr (StrataQuery) query = narrow_to_file (request, error);
  g_autoptr (StrataTotals) totals =
      query != NULL ? strata_totals_compute (query, &grouping, request->cancellable, error) : NULL;

  if (totals == NULL)
    return NULL;
  fill_gaps (histogram, totals);

  StrataTable *table =
      strata_totals_to_table (totals, histogram->unit == STRATA_UNIT_BYTES ? &size_rows : &duration_rows,
                              histogram->condition != NULL ? STRATA_TOTALS_UNMEASURED : 0);
  table->data = g_steal_pointer (&buckets);
  table->destroy_data = g_free;
  if (histogram->condition != NULL)
    strata_table_keep_metrics (table, histogram->metrics);
  add_edge_columns (table);
  table->sort = NULL;
  return table;
}

static const Histogram io_sizes = {
  STRATA_UNIT_BYTES,
  "SIZE",
  .first_edge = 1,
  .factor = 2,
  .condition = "(OP == 'read' || OP == 'write')",
  .n_categories = STRATA_OPERATION_WRITE + 1,
  .metrics = { "ioreadcnt", "iowritecnt", "ioreadbytes", "iowritebytes", "ioreadtime", "iowritetime" },
  .from_first_edge = TRUE,
};
const StrataView strata_io_sizes_view = { "io-sizes",       N_ ("Request Sizes"), STRATA_SECTION_IO,
                                          STRATA_IO_KINDS,  compute_histogram,    .subject = STRATA_SUBJECT_FILE,
                                          .data = &io_sizes };

static const Histogram io_latencies = {
  STRATA_UNIT_NS,
  "LATENCY",
  .first_edge = 1000,
  .factor = 2,
  .condition = "KIND == 'io'",
  .n_categories = STRATA_N_OPERATIONS,
  .metrics = { "ioreadcnt", "iowritecnt", "iosynccnt", "ioothercnt", "ioerrorcnt", "iotime" },
};
const StrataView strata_io_latencies_view = { "io-latencies",       N_ ("Latencies"),  STRATA_SECTION_IO,
                                              STRATA_IO_KINDS,      compute_histogram, .subject = STRATA_SUBJECT_FILE,
                                              .data = &io_latencies };

static const Histogram heap_sizes = {
  STRATA_UNIT_BYTES,
  "SIZE",
  .first_edge = 1,
  .factor = 2,
  .condition = "KIND == 'heap'",
  .n_categories = STRATA_HEAP_LEAKED_BLOCK + 1,
  .metrics = { "heapalloccnt", "heapallocbytes", "heapleakcnt", "heapleakbytes" },
  .from_first_edge = TRUE,
};
const StrataView strata_heap_sizes_view = { "heap-sizes",      N_ ("Block Sizes"), STRATA_SECTION_MEMORY,
                                            STRATA_HEAP_KINDS, compute_histogram,  .data = &heap_sizes };

static gboolean
has_sizes (const StrataProfile *profile)
{
  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    if (strata_kinds[kind].amount_unit == STRATA_UNIT_BYTES
        && strata_profile_has_field (profile, STRATA_KIND_BIT (kind), STRATA_FIELD_AMOUNT))
      return TRUE;
  return FALSE;
}

static const Histogram data_sizes = { STRATA_UNIT_BYTES, "SIZE", .first_edge = 1, .factor = 4 };
const StrataView strata_datasize_view = { "datasize",         N_ ("Data Size"),  STRATA_SECTION_THREADS,
                                          STRATA_TIMED_KINDS, compute_histogram, has_sizes,
                                          .data = &data_sizes };

static gboolean
has_durations (const StrataProfile *profile)
{
  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    if (strata_kinds[kind].is_call
        && strata_profile_has_field (profile, STRATA_KIND_BIT (kind), strata_kind_get_length_field (kind)))
      return TRUE;
  return FALSE;
}

static const Histogram durations = { STRATA_UNIT_NS, "Duration", .first_edge = 1000, .factor = 10 };
const StrataView strata_duration_view = { "duration",         N_ ("Duration"),   STRATA_SECTION_THREADS,
                                          STRATA_TIMED_KINDS, compute_histogram, has_durations,
                                          .data = &durations };
