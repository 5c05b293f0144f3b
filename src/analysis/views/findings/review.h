/* One look through a query for what is worth telling. Each rule is a function that adds findings to the review. */
#pragma once

#include "analysis/views/grouping.h"

/* Strings last as long as the review: see strata_review_printf(). */
typedef struct
{
  const char *rule;    /* its stable id */
  const char *subject; /* the file, lock or function; may be NULL */
  const char *sentence;
  const char *advice;
  gint64 stake;       /* ns of thread time that it concerns, or STRATA_NOT_RECORDED */
  const char *view;   /* where the evidence is */
  const char *filter; /* that keeps the evidence, or NULL */
  const char *label;  /* the filter in a few words */
  StrataRange range;  /* empty unless the evidence is a stretch of time */
} StrataFinding;

typedef struct
{
  StrataQuery *query;
  StrataProfile *profile;
  StrataRange range; /* the query's, within the run */
  GCancellable *cancellable;
  GError *error; /* the first failure; after it, every computation gives NULL */
  GStringChunk *strings;
  GArray *findings;
} StrataReview;

StrataReview *strata_review_new (StrataQuery *query, GCancellable *cancellable);
void strata_review_free (StrataReview *self);
void strata_review_add (StrataReview *self, StrataFinding finding);

static inline gint64
strata_review_get_elapsed (const StrataReview *self)
{
  return self->range.end - self->range.start;
}

/* Whether @time is at least @percent of the elapsed time, and long enough for a person to care. */
gboolean strata_review_matters (const StrataReview *self, gint64 time, guint percent);
/* Whether a time of this many ns can be stated. A database can hold any number; past 285 years, there is no finding. */
gboolean strata_review_can_state (double time);

/* These give NULL if the review has failed, or if none of the kinds was recorded. @filter may be NULL. */
StrataTable *strata_review_compute_view (StrataReview *self, const StrataView *view, const char *filter);
StrataTotals *strata_review_compute_totals (StrataReview *self, const StrataGrouping *grouping);
gboolean strata_review_scan (StrataReview *self, StrataKind kind, StrataBatchFunc func, gpointer data);

const char *strata_review_printf (StrataReview *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Keeps a copy of @text, and frees it. */
const char *strata_review_take (StrataReview *self, char *text);
const char *strata_review_format (StrataReview *self, StrataUnit unit, gint64 value);
const char *strata_review_format_share (StrataReview *self, gint64 part, gint64 whole);

/* A cell's value; 0 if it or its column is missing. */
gint64 strata_table_get_number (const StrataTable *table, const char *column, guint row);
/* The row with the greatest value in a column, in a table that has rows. */
guint strata_table_find_greatest (const StrataTable *table, const char *column);
/* The metric that says where the processors' time went, and how many ns one of its raw units is. NULL if none. */
const StrataMetric *strata_profile_find_cpu_metric (const StrataProfile *profile, double *ns);
/* Its name within a sentence. */
const char *strata_metric_get_phrase (const StrataMetric *metric);

void strata_find_frequent_syncs (StrataReview *review);
void strata_find_failing_calls (StrataReview *review);
void strata_find_wasteful_files (StrataReview *review);
void strata_find_contended_locks (StrataReview *review);
void strata_find_run_queue (StrataReview *review);
void strata_find_serial_phase (StrataReview *review);
void strata_find_imbalance (StrataReview *review);
void strata_find_page_faults (StrataReview *review);
void strata_find_leaks (StrataReview *review);
void strata_find_churn (StrataReview *review);
void strata_find_hot_path (StrataReview *review);
void strata_find_blind_spots (StrataReview *review);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataReview, strata_review_free)
