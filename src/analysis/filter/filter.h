/* Filter expressions, compiled against one profile. Any thread may use one. */
#pragma once

#include "analysis/filter/period-edges.h"
#include "analysis/filter/run-numbers.h"
#include "analysis/filter/selector.h"
#include "analysis/path/critical-path.h"
#include "analysis/settings/settings.h"

typedef struct _StrataFilter StrataFilter;

/* Checks the syntax and the names without a profile. Quick enough for the main thread. On an error,
 * *@column (if not NULL) is where it lies, in characters from 1. *@caution (if not NULL) gets a sentence when the
 * expression may not do what it seems to, and NULL otherwise. @settings may be NULL. Unless they follow gprofng, what
 * gprofng and C read differently is an error. */
gboolean strata_filter_check (const char *expression, StrataSettings *settings, guint *column, char **caution,
                              GError **error);
/* @expression in a form that C reads as gprofng does. */
char *strata_filter_spell_out (const char *expression);

StrataFilter *strata_filter_new (StrataProfile *profile, const char *expression, StrataSettings *settings,
                                 GCancellable *cancellable, GError **error);
StrataFilter *strata_filter_ref (StrataFilter *self);
void strata_filter_unref (StrataFilter *self);

/* The fields of events that it looks at. Anything about threads or processes counts as STRATA_FIELD_THREAD. */
StrataFields strata_filter_get_fields (const StrataFilter *self);
/* The periods that it tests. Events are cut at their edges. */
StrataPeriods strata_filter_get_periods (const StrataFilter *self);
/* For STRATA_PERIOD_OF_FILTER: the first edge for @thread after @time, or G_MAXINT64. */
gint64 strata_filter_find_edge (const StrataFilter *self, guint32 thread, gint64 time);
/* The first path that it tests, or NULL. */
const StrataCriticalPath *strata_filter_get_critical_path (const StrataFilter *self);
/* FALSE if the process and bounds of a chunk, which may be just an outline, show that none of its events passes. */
gboolean strata_filter_may_match (const StrataFilter *self, const StrataEvents *events, const StrataChunk *outline);
/* Writes the rows that pass to @rows, of STRATA_CHUNK_SIZE, in rising order, and returns how many there are. */
guint strata_filter_select (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk,
                            guint16 *rows);
/* Sets @passed for each of @pieces. */
void strata_filter_test (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk,
                         const StrataPieces *pieces, guint8 *passed);
/* Returns FALSE if no event of @kind in @threads of @process can pass. Like any range, @threads leaves out its end. */
gboolean strata_filter_may_keep_threads (const StrataFilter *self, StrataKind kind, guint32 process,
                                         StrataRange threads);
/* A sample covers a whole process, so only tests of its process, number and time can reject it. */
gboolean strata_filter_keeps_sample (const StrataFilter *self, guint32 sample);
/* Whether it tests anything that a sample does not have, such as a thread or a stack. */
gboolean strata_filter_is_finer_than_samples (const StrataFilter *self);
/* The expression's value for each of @pieces, for index views; STRATA_NOT_RECORDED where it is undefined. */
void strata_filter_evaluate (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk,
                             const StrataPieces *pieces, gint64 *values);

/* The numeric properties that some of the profile's events have. */
GStrv strata_filter_list_names (const StrataProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataFilter, strata_filter_unref)
