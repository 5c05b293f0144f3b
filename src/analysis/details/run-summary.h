/* The summary of a run: what ran, its main figures, where thread time went, and what was recorded. */
#pragma once

#include "analysis/table/table.h"

typedef struct
{
  char *title;   /* the program */
  char *command; /* may be NULL */
  char *setting; /* where and when it ran; may be NULL */
  /* These are property tables: each row has a name and the text column “value”. */
  StrataTable *figures;
  StrataTable *coverage; /* which kinds of data were recorded */
  StrataTable *programs; /* those that used the most CPU time, each with a filter; empty if there is only one */
  gint64 states[STRATA_N_STATES]; /* ns, or STRATA_NOT_RECORDED */
  gint64 leftover;                /* ns that are in none of the states */
  gint64 thread_time;             /* the states plus the leftover; 0 if nothing is known */
  gboolean is_unfiltered;         /* the states are those of whole processes, though the filter asks for less */
} StrataRunSummary;

/* Blocks, so call it from a task. */
StrataRunSummary *strata_run_summary_compute (StrataQuery *query, GCancellable *cancellable, GError **error);
void strata_run_summary_free (StrataRunSummary *self);
