/* A job that computes a view under a window's queries, compared with its baselines if it has any. For the source of a
 * function of the C library, it gives that of the user's code which called it. */
#pragma once

#include "analysis/table/view.h"
#include "model/view-state.h"

/* @done borrows a StrataTable. */
StrataJob *strata_table_job_new (StrataViewState *state, StrataDoneFunc done, gpointer owner);
/* @subject may be NULL. */
void strata_table_job_start (StrataJob *job, GPtrArray *queries, const StrataView *view, const char *const *subject);
