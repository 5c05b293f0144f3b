/* Which processes a filter and a range leave in, and which of those measured each metric. Immutable. */
#pragma once

#include "analysis/filter/filter.h"

/* Metrics that the same processes measured, where that is some but not all of them. */
typedef struct
{
  guint metric;      /* the index of the first */
  guint n_processes; /* that measured them throughout */
} StrataMetricGroup;

typedef struct
{
  /* For each process: whether the range and the filter's tests of processes and threads leave it in. If they leave none
   * in, all are in scope, so that a metric reads 0 or “not recorded” as it would without them. */
  guint8 *in_scope;
  guint n_processes;   /* those in scope, counted as in strata_profile_count_processes() */
  guint8 *is_measured; /* for each metric: whether some process in scope measured it */
  guint32 *group_of;   /* for each metric: its group, or STRATA_NONE if all or none in scope measured it */
  guint n_groups;
  StrataMetricGroup *groups;
} StrataMeasured;

/* @filter may be NULL. Prefer strata_query_get_measured(), which keeps the result. */
StrataMeasured *strata_measured_new (const StrataProfile *profile, const StrataFilter *filter, StrataRange range);
void strata_measured_free (StrataMeasured *self);
