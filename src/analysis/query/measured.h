/* Says whether the processes of a query measured a metric, and warns where only some of them did. A process is in scope
 * if the query's filter and range leave it in. */
#pragma once

#include "analysis/query/query.h"

gboolean strata_query_measures (StrataQuery *query, const StrataMetric *metric);
/* Whether some process in scope recorded events of @kind. */
gboolean strata_query_records_kind (StrataQuery *query, StrataKind kind);
/* The metric's group, or NULL if it has none. @metric may be NULL, or another profile's. */
const StrataMetricGroup *strata_query_find_group (StrataQuery *query, const StrataMetric *metric);
/* Whether a process in scope ran a Java machine whose garbage collections were not recorded. */
gboolean strata_query_lacks_collections (StrataQuery *query);
/* Warns if strata_query_lacks_collections() is true, or if no process in scope had its collections recorded. */
void strata_warn_of_unrecorded_collections (StrataQuery *query, StrataWarnings *warnings);
/* Warns that only some processes measured the metrics of @group. */
void strata_query_warn_of_group (StrataQuery *query, const StrataMetricGroup *group, StrataWarnings *warnings);
/* Whether a process in scope had its allocations recorded, but not all its frees. */
gboolean strata_query_lacks_frees (StrataQuery *query);
/* Says so if strata_query_lacks_frees() is true. */
void strata_warn_of_unrecorded_frees (StrataQuery *query, StrataSeverity severity, StrataWarnings *warnings);
