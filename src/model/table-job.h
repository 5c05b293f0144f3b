/* A job that computes a view under a window's current queries, compared with its baselines if it has any. */
#pragma once

#include "analysis/table/view.h"
#include "model/view-state.h"

/* @done borrows a StrataTable. */
StrataJob *strata_table_job_new (StrataViewState *state, StrataDoneFunc done, gpointer owner);
/* @subject may be NULL. */
void strata_table_job_start (StrataJob *job, StrataViewState *state, const StrataView *view,
                             const char *const *subject);
