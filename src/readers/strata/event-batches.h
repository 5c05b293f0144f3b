/* Decodes the blocks of one kind of event on all cores, into chunks of the profile. */
#pragma once

#include "readers/strata/recording.h"

/* What a batch has added to one thread. */
typedef struct
{
  const StrataThreadEntry *entry;
  StrataRange times;
  gint64 traced_bytes[2];
  guint calls_end; /* its calls lie in the batch's, up to here */
  guint counts_end;
} StrataThreadRun;

/* The work of one thread on a series of blocks. */
typedef struct
{
  StrataRecordingReader *reader;
  StrataChunkBuilder *builder;
  const gint64 *columns[STRATA_MAX_BLOCK_COLUMNS];
  guint32 stacks[STRATA_MAX_BLOCK_ROWS]; /* the profile's, for each row */
  gconstpointer context;
  guint first; /* the rows up to the end are all of the run's thread, and have possible times */
  guint end;
  StrataThreadRun run;
  GArray *calls;          /* StrataStretch, for the histories */
  GArray *counts;         /* StrataCounts, likewise */
  GArray *blocking_calls; /* these two are for the reader's */
  GArray *waking_calls;
  guint n_impossible;
} StrataEventBatch;

/* Decodes the batch's current rows. */
typedef void (*StrataRowsFunc) (StrataEventBatch *batch);

/* Appends the chunks to @events, unless that is NULL, and the calls and counts to the histories. Stretches the threads'
 * lives to fit. */
void strata_recording_decode_events (StrataRecordingReader *self, StrataBlockKind kind, StrataEvents *events,
                                     StrataFields fields, StrataRowsFunc func, gconstpointer context);
