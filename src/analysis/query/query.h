/* A profile as the user currently looks at it: the events that pass a filter within a time range, shown under some
 * settings. Every table and chart is computed from a query. Immutable, so any thread may use it. */
#pragma once

#include "analysis/filter/filter.h"
#include "analysis/query/measured-processes.h"
#include "analysis/stacks/paths.h"
#include "analysis/stacks/stack-field.h"
#include "base/parallel.h"

typedef struct _StrataQuery StrataQuery;

/* @expression and @settings may be NULL. An expression can need symbols, which may have to be downloaded, so call it
 * from a task. */
StrataQuery *strata_query_new (StrataProfile *profile, const char *expression, StrataRange range,
                               StrataSettings *settings, GCancellable *cancellable, GError **error);
/* The events of @self that also pass @expression. */
StrataQuery *strata_query_narrow (StrataQuery *self, const char *expression, GCancellable *cancellable, GError **error);
/* The events of @self on the path of strata_query_get_critical_path(). */
StrataQuery *strata_query_narrow_to_path (StrataQuery *self, GCancellable *cancellable, GError **error);
/* The events of @self within @range. Quick enough for the main thread. */
StrataQuery *strata_query_clip (StrataQuery *self, StrataRange range);
/* The same filter and settings, over the whole run. */
StrataQuery *strata_query_without_range (StrataQuery *query, GError **error);
StrataQuery *strata_query_ref (StrataQuery *self);
void strata_query_unref (StrataQuery *self);

StrataProfile *strata_query_get_profile (const StrataQuery *self);
StrataSettings *strata_query_get_settings (const StrataQuery *self);
/* "" if there is none. */
const char *strata_query_get_expression (const StrataQuery *self);
/* NULL if every event passes. */
StrataFilter *strata_query_get_filter (const StrataQuery *self);
/* The path that its filter tests; NULL if it tests none. */
const StrataCriticalPath *strata_query_get_tested_path (const StrataQuery *self);
/* That path, or else that of the whole run. The profile must have wakers. Call it from a task. */
const StrataCriticalPath *strata_query_get_critical_path (const StrataQuery *self);
StrataRange strata_query_get_range (const StrataQuery *self);
gboolean strata_query_has_range (const StrataQuery *self);
const StrataMeasured *strata_query_get_measured (StrataQuery *self);
/* The stacks as the settings show them. They last as long as the query. The first call reads symbols and can download
 * them, so make it from a task. Returns NULL, with @error set, only if cancelled. */
StrataPaths *strata_query_load_paths (const StrataQuery *self, GCancellable *cancellable, GError **error);
/* The same, for code that runs after they were loaded or that cannot be cancelled. */
StrataPaths *strata_query_get_paths (const StrataQuery *self);
/* Counts the chunks that scans of this query have gone through. */
StrataProgress *strata_query_get_progress (StrataQuery *self);

/* The least detailed events of @kind that have the @needed fields and those that the filter needs. Returns NULL if
 * there are none, if they have no time and the query has a range, or if they are read on demand and their time is not
 * needed. */
const StrataEvents *strata_query_get_events (const StrataQuery *self, StrataKind kind, StrataFields needed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataQuery, strata_query_unref)
