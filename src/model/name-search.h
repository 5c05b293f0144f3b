/* Finds the rows of some views by a part of their names, for the user to pick from. */
#pragma once

#include "analysis/table/table.h"
#include "model/job.h"

/* The tables of those views, which are computed by the first search and kept for the next. */
typedef struct _StrataNameIndex StrataNameIndex;

/* @views is NULL-terminated. Each gives at most @limit rows, the costliest first. */
StrataNameIndex *strata_name_index_new (StrataQuery *query, const StrataView *const *views, guint limit);
void strata_name_index_unref (StrataNameIndex *self);

/* @done borrows a GPtrArray with a StrataSelection for each row. */
StrataJob *strata_name_job_new (StrataDoneFunc done, gpointer owner);
void strata_name_job_start (StrataJob *job, StrataNameIndex *index, const char *text);
