/* Filter expressions, compiled against one profile. Any thread may use one. */
#pragma once

#include "analysis/query.h"

/* Checks the syntax and the names without a profile. Quick enough for the main thread. On an error,
 * *@column (if not NULL) is where it lies, in characters from 1. *@caution (if not NULL) gets a sentence when C
 * would read the expression differently, and NULL otherwise. */
gboolean strata_filter_check (const char *expression, guint *column, char **caution, GError **error);

StrataFilter *strata_filter_new (StrataProfile *profile, const char *expression, StrataSettings *settings,
                                 GError **error);
StrataFilter *strata_filter_ref (StrataFilter *self);
void strata_filter_unref (StrataFilter *self);

/* The fields of events that it looks at. Anything about threads or processes counts as STRATA_FIELD_THREAD. */
StrataFields strata_filter_get_fields (const StrataFilter *self);
/* FALSE if the process and bounds of a chunk, which may be just an outline, show that none of its events passes. */
gboolean strata_filter_may_match (const StrataFilter *self, const StrataEvents *events, const StrataChunk *outline);
/* Writes the rows that pass to @rows, of STRATA_CHUNK_SIZE, in rising order, and returns how many there are. */
guint strata_filter_select (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk,
                            guint16 *rows);
/* A sample covers a whole process, so only tests of its process, number and time can reject it. */
gboolean strata_filter_keeps_sample (const StrataFilter *self, guint32 sample);
/* Whether it tests anything that cannot narrow a sample. */
gboolean strata_filter_is_finer_than_samples (const StrataFilter *self);
/* The expression's value for each of @rows, for index views; STRATA_NOT_RECORDED where it is undefined. */
void strata_filter_evaluate (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk,
                             const guint16 *rows, guint n_rows, gint64 *values);

/* The numeric properties that some of the profile's events have. */
GStrv strata_filter_list_names (const StrataProfile *profile);

/* The expression for a list such as "1,3-5", "all" or "2:1,3+1:all" of values of @property (SAMPLE_MAP, THRID or
 * CPUID). */
char *strata_filter_from_selector (const char *property, const char *list, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataFilter, strata_filter_unref)
