/* Sums I/O, waits, allocations and leaks by call stack. */
#include "analysis/grouping/grouping.h"
#include "analysis/grouping/stack-rows.h"
#include "analysis/query/heap-blocks.h"
#include "analysis/query/heap-curve.h"
#include "analysis/query/measured.h"
#include "analysis/views/list.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

/* For a view of one kind of event. */
static StrataTable *
compute_stacks (const StrataViewRequest *request, GError **error)
{
  StrataKind kind = strata_kinds_choose (request->view->kinds);

  g_assert (request->view->kinds == STRATA_KIND_BIT (kind));

  g_autofree char *condition = g_strdup_printf ("KIND == '%s'", strata_kinds[kind].id);
  return strata_group_stacks (request, request->view->kinds, NULL, NULL, condition, error);
}

const StrataView strata_io_stacks_view = { "io-stacks", N_ ("I/O Stacks"), STRATA_SECTION_IO, STRATA_IO_KINDS,
                                           compute_stacks };

const StrataView strata_wait_stacks_view = { "wait-stacks", N_ ("Wait Stacks"), STRATA_SECTION_WAITS, STRATA_WAIT_KINDS,
                                             compute_stacks };

static void
get_allocating_stacks (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = categories[i] <= STRATA_HEAP_LEAKED_BLOCK ? stacks[i] : -1;
}

static StrataTable *
compute_heap (const StrataViewRequest *request, GError **error)
{
  return strata_group_stacks (request, STRATA_HEAP_KINDS, get_allocating_stacks, NULL, "KIND == 'heap'", error);
}

const StrataView strata_heap_view = { "heap", N_ ("Allocations"), STRATA_SECTION_MEMORY, STRATA_HEAP_KINDS,
                                      compute_heap };

static void
get_leaking_stacks (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = categories[i] == STRATA_HEAP_LEAKED_BLOCK ? stacks[i] : -1;
}

static void
explain_unrecorded_frees (StrataTable *table)
{
  guint first = strata_warnings_get_length (table->warnings);

  strata_warn_of_unrecorded_frees (table->query, STRATA_SEVERITY_WARNING, table->warnings);
  if (table->n_rows == 0 && strata_warnings_get_length (table->warnings) > first)
    table->why_empty = strata_warnings_get (table->warnings, first);
}

static StrataTable *
compute_leaks (const StrataViewRequest *request, GError **error)
{
  static const char *const metrics[] = { "heapleakbytes", "heapleakcnt", NULL };
  StrataTable *table =
      strata_group_stacks (request, STRATA_HEAP_KINDS, get_leaking_stacks, NULL, "BLOCK == 'leaked'", error);

  if (table == NULL)
    return NULL;
  strata_table_keep_metrics (table, metrics);
  explain_unrecorded_frees (table);
  return table;
}

const StrataView strata_leaks_view = { "leaks", N_ ("Leaks"), STRATA_SECTION_MEMORY, STRATA_HEAP_KINDS, compute_leaks };

/* The bytes that were allocated and not yet freed at one moment. */
typedef struct
{
  gint64 time;
  gint64 *bytes[STRATA_MAX_WORKERS]; /* by stack */
} LiveBytes;

/* A block that was partly unmapped holds less than its size, so no metric gives its bytes and they are summed here. */
static void
get_live_stacks (StrataBatch *batch, gint64 *keys, gpointer data)
{
  LiveBytes *live = data;
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  StrataBlocks blocks = strata_batch_get_blocks (batch);
  gboolean is_known = strata_profile_knows_frees (strata_query_get_profile (batch->query), batch->chunk->process);

  if (live->bytes[batch->worker] == NULL)
    live->bytes[batch->worker] = g_new0 (gint64, strata_query_get_profile (batch->query)->stacks.len);
  for (guint i = 0, n = batch->n_events; i < n; i++)
    {
      gint64 held = is_known ? strata_blocks_get_held (&blocks, i, live->time) : 0;

      keys[i] = held > 0 ? stacks[i] : -1;
      live->bytes[batch->worker][stacks[i]] += held;
    }
}

static void
add_peak_columns (StrataTable *table, const LiveBytes *live)
{
  static const char *const none[] = { NULL };
  const StrataColumn *allocations = strata_table_find_column (table, "heapalloccnt");
  g_autofree gint64 *counts = g_memdup2 (allocations->values, (table->n_rows + 1) * sizeof (gint64));

  strata_table_keep_metrics (table, none);

  StrataColumn *bytes = strata_table_add_column (table, "heappeakbytes", _ ("Bytes at Peak"), STRATA_UNIT_BYTES, 0);
  StrataColumn *blocks = strata_table_add_column (table, "heappeakcnt", _ ("Blocks at Peak"), STRATA_UNIT_COUNT, 0);
  StrataColumn *time = strata_table_add_column (table, "time", _ ("Time of Peak"), STRATA_UNIT_TIME,
                                                STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN);

  memcpy (blocks->values, counts, (table->n_rows + 1) * sizeof (gint64));
  if (!strata_query_measures (table->query,
                              strata_profile_find_metric (strata_table_get_profile (table), "heapleakbytes")))
    blocks->values[table->n_rows] = STRATA_NOT_RECORDED;
  bytes->values[table->n_rows] = blocks->values[table->n_rows] != STRATA_NOT_RECORDED ? 0 : STRATA_NOT_RECORDED;
  for (guint row = 0; row < table->n_rows; row++)
    {
      for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
        bytes->values[row] += live->bytes[worker] != NULL ? live->bytes[worker][table->keys[row]] : 0;
      if (bytes->values[table->n_rows] != STRATA_NOT_RECORDED)
        bytes->values[table->n_rows] += bytes->values[row];
      time->values[row] = time->values[table->n_rows] = live->time;
    }
  table->sort = bytes;
}

static void
add_peak_note (StrataTable *table, StrataHeapPoint peak)
{
  g_autofree char *bytes = strata_format_value (STRATA_UNIT_BYTES, peak.bytes);
  g_autofree char *time = strata_format_value (STRATA_UNIT_TIME, peak.time);

  if (peak.bytes > 0)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_HEAP_KINDS, "heap-peak",
                         _ ("The heap peaked at %s, at %s. These stacks had allocated what it held then."), bytes,
                         time);
}

/* The range says where to look for the peak. Its blocks may have been allocated at any time before. */
static StrataTable *
compute_peak (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataHeapCurve) curve =
      strata_heap_curve_compute (request->query, STRATA_NONE, request->cancellable, error);
  g_autoptr (StrataQuery) timeless = curve != NULL ? strata_query_without_range (request->query, error) : NULL;

  if (timeless == NULL)
    return NULL;

  StrataViewRequest whole = { request->view, timeless, request->selection, request->cancellable };
  LiveBytes live = { curve->peak.time };
  g_autofree char *condition = g_strdup_printf ("LIVE_AT(%" G_GINT64_FORMAT ")", live.time);
  StrataTable *table = strata_group_stacks (&whole, STRATA_HEAP_KINDS, get_live_stacks, &live, condition, error);

  if (table != NULL)
    {
      add_peak_columns (table, &live);
      add_peak_note (table, curve->peak);
      explain_unrecorded_frees (table);
    }
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    g_free (live.bytes[worker]);
  return table;
}

const StrataView strata_heap_peak_view = { "heap-peak", N_ ("Heap Peak"), STRATA_SECTION_MEMORY, STRATA_HEAP_KINDS,
                                           compute_peak };
