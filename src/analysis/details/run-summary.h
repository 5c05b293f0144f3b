/* A recording at a glance: what ran, its main figures, where thread time went, and what was recorded. */
#pragma once

#include "analysis/table/table.h"

typedef struct
{
  char *title;   /* the program */
  char *command; /* may be NULL, as may the next */
  char *setting; /* where and when it ran */
  /* Both have a name and the text column “value” in each row. */
  StrataTable *figures;
  StrataTable *coverage;
  gint64 states[STRATA_N_STATES]; /* ns, or STRATA_NOT_RECORDED */
  gint64 leftover;
  gint64 thread_time;     /* their sum; 0 if nothing is known */
  gboolean is_unfiltered; /* the states are those of whole processes, though the filter asks for less */
} StrataRunSummary;

/* Blocks, so call it from a task. */
StrataRunSummary *strata_run_summary_compute (StrataQuery *query, GCancellable *cancellable, GError **error);
void strata_run_summary_free (StrataRunSummary *self);
