/* Goes through the events that a query keeps, a chunk at a time and on all cores. */
#pragma once

#include "analysis/query/query.h"

typedef struct _StrataBatchCache StrataBatchCache;

/* The events of one chunk that pass the filter, and that end in the range or overlap it. */
typedef struct
{
  StrataQuery *query;
  const StrataEvents *events;
  const StrataChunk *chunk;
  guint chunk_index;
  guint worker; /* below STRATA_MAX_WORKERS: keep one accumulator for each */
  guint n_events;
  const guint16 *rows; /* their rows in the chunk */
  StrataBatchCache *cache;
} StrataBatch;

/* n_events values as they were recorded, valid during the call. STRATA_FIELD_STACK follows the view mode. */
const gint64 *strata_batch_get_field (StrataBatch *self, StrataField field);
/* What each event adds to a metric: durations are cut to the range and to the periods that the filter keeps, and
 * everything else is 0 for an event that ends outside them. */
const gint64 *strata_batch_get_measure (StrataBatch *self, StrataMeasure measure);

/* These are for strata_scan_pieces(). */
StrataPieces strata_batch_get_pieces (StrataBatch *self);
const gint64 *strata_batch_get_piece_ends (StrataBatch *self);
/* Writes the index of each piece's sample, or STRATA_NONE. */
void strata_batch_find_samples (StrataBatch *self, gint64 *samples);

typedef void (*StrataBatchFunc) (StrataBatch *batch, gpointer data);
/* Decides from a chunk's bounds, before it is read, whether it is worth reading. */
typedef gboolean (*StrataChunkTest) (const StrataChunk *outline, gpointer data);

/* Calls @func for each batch, from several threads and in no set order. @events and @wanted may be NULL. */
gboolean strata_scan (StrataQuery *query, const StrataEvents *events, StrataChunkTest wanted, StrataBatchFunc func,
                      gpointer data, GCancellable *cancellable, GError **error);
/* The same, but an event that lasts across an edge of @periods, or of the periods that the filter tests, appears once
 * for each of its pieces. A chunk can then give several batches. */
gboolean strata_scan_pieces (StrataQuery *query, const StrataEvents *events, StrataPeriods periods,
                             StrataChunkTest wanted, StrataBatchFunc func, gpointer data, GCancellable *cancellable,
                             GError **error);
/* Like strata_scan(), on the calling thread alone, and in recording order. */
gboolean strata_scan_in_order (StrataQuery *query, const StrataEvents *events, StrataBatchFunc func, gpointer data,
                               GCancellable *cancellable, GError **error);
/* The same, with the pieces that the filter keeps, as in strata_scan_pieces(). */
gboolean strata_scan_pieces_in_order (StrataQuery *query, const StrataEvents *events, StrataBatchFunc func,
                                      gpointer data, GCancellable *cancellable, GError **error);
