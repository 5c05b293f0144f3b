/* Which processes a query is about, and which of them measured each metric. Immutable. */
#pragma once

#include "analysis/query/query.h"

/* Metrics that the same processes measured, where that is some but not all of them. */
typedef struct
{
  guint metric;      /* the index of the first */
  guint n_processes; /* that measured them throughout */
} StrataMetricGroup;

struct _StrataMeasured
{
  /* For each process: whether the range and the filter's tests of processes and threads leave it in. If they leave
   * none in, it holds for all, so that a metric reads 0 or “not recorded” as it would without them. */
  guint8 *in_scope;
  guint n_processes;   /* those in scope, counted as in strata_profile_count_processes() */
  guint8 *is_measured; /* for each metric: by some process in scope */
  guint32 *group_of;   /* for each metric: its group, or STRATA_NONE if all or none in scope measured it */
  guint n_groups;
  StrataMetricGroup *groups;
};

/* Use strata_query_get_measured(), which keeps it. */
StrataMeasured *strata_measured_new (const StrataQuery *query);
void strata_measured_free (StrataMeasured *self);

gboolean strata_query_measures (StrataQuery *query, const StrataMetric *metric);
/* Whether some process in scope recorded events of @kind. */
gboolean strata_query_records_kind (StrataQuery *query, StrataKind kind);
/* The metric's group, or NULL if it has none. @metric may be NULL, or another profile's. */
const StrataMetricGroup *strata_query_find_group (StrataQuery *query, const StrataMetric *metric);
/* Whether a process in scope ran a Java machine whose garbage collections were not recorded. */
gboolean strata_query_lacks_collections (StrataQuery *query);
/* Warns if that is so, or if no process in scope had them recorded. */
void strata_warn_of_unrecorded_collections (StrataQuery *query, StrataWarnings *warnings);
/* Warns that only some processes measured the metrics of @group. */
void strata_query_warn_of_group (StrataQuery *query, const StrataMetricGroup *group, StrataWarnings *warnings);
