/* The steps that turn a database into the profile's records and events, in the order that they must run. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* The run, its processes and its threads. Returns the first process. */
guint32 hpc_publish_threads (HpcDatabase *database, guint32 group);
/* The metrics, the values of all threads together, and the stored statistics. */
void hpc_publish_summary (HpcDatabase *database, guint32 process);
/* These two are read on demand. */
void hpc_publish_thread_values (HpcDatabase *database);
gboolean hpc_publish_traces (HpcDatabase *database, GCancellable *cancellable, GError **error);

/* Appends an event for each own cost. Returns FALSE if some values contradict each other. */
gboolean hpc_append_values (const HpcDatabase *database, const HpcCosts *costs, StrataChunkBuilder *builder,
                            guint32 thread);

#define HPC_SUMMARY_FIELDS                                                                                             \
  (STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)                                   \
   | STRATA_FIELD_BIT (STRATA_FIELD_STACK))

/* What one outline of events that are read on demand stands for. */
typedef struct
{
  HpcDatabase *database;
  guint32 thread; /* the database's */
  guint32 piece;  /* counts the thread's chunks */
  const StrataChunk *outline;
} HpcPiece;

/* Finds or adds the events that @load reads. Its data is a GArray of HpcPiece, which all databases share. */
StrataEvents *hpc_ensure_lazy_events (StrataProfile *profile, StrataKind kind, StrataFields fields,
                                      StrataChunkLoader load);
/* Returns the new outline, with the bounds of its thread set. */
StrataChunk *hpc_add_outline (StrataEvents *events, HpcPiece piece, guint64 n_events);
/* Once the metrics and traces are there: notes that this database's processes measured them. */
void hpc_publish_measured (HpcDatabase *database);
