/* Remembers which events of each chunk have passed a filter, so that only the first of many scans has to run it. */
#pragma once

#include "profile/chunk.h"

/* A bit for each event of a chunk. */
typedef struct
{
  guint64 words[STRATA_CHUNK_SIZE / 64];
} FilterBitmap;

/* Writes the rows whose bits are set in rising order, and returns their number. @rows has room for a whole chunk. */
guint filter_bitmap_list_rows (const FilterBitmap *self, guint n_events, guint16 *rows);

/* Any thread may use one. The chunks must outlive it. */
typedef struct _FilterMemo FilterMemo;

FilterMemo *filter_memo_new (void);
void filter_memo_free (FilterMemo *self);
const FilterBitmap *filter_memo_find (FilterMemo *self, const StrataChunk *chunk);
void filter_memo_add (FilterMemo *self, const StrataChunk *chunk, const FilterBitmap *passed);
