/* One look through a query for what is worth telling. Each rule is a function that adds findings to the context. */
#pragma once

#include "analysis/grouping/grouping.h"

/* Strings last as long as the context: see strata_rule_context_printf(). */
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
} StrataRuleContext;

StrataRuleContext *strata_rule_context_new (StrataQuery *query, GCancellable *cancellable);
void strata_rule_context_free (StrataRuleContext *self);
void strata_rule_context_add (StrataRuleContext *self, StrataFinding finding);

static inline gint64
strata_rule_context_get_elapsed (const StrataRuleContext *self)
{
  return self->range.end - self->range.start;
}

/* Whether @time is at least @percent of the elapsed time, and long enough for a person to care. */
gboolean strata_rule_context_matters (const StrataRuleContext *self, gint64 time, guint percent);
/* Whether a time of this many ns can be stated. A database can hold any number; past 285 years, there is no finding. */
gboolean strata_rule_context_can_state (double time);

/* These give NULL if the context has failed, or if none of the kinds was recorded. @filter may be NULL. */
StrataTable *strata_rule_context_compute_view (StrataRuleContext *self, const StrataView *view, const char *filter);
StrataTotals *strata_rule_context_compute_totals (StrataRuleContext *self, const StrataGrouping *grouping);
gboolean strata_rule_context_scan (StrataRuleContext *self, StrataKind kind, StrataBatchFunc func, gpointer data);

const char *strata_rule_context_printf (StrataRuleContext *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Keeps a copy of @text, and frees it. */
const char *strata_rule_context_take (StrataRuleContext *self, char *text);
const char *strata_rule_context_format (StrataRuleContext *self, StrataUnit unit, gint64 value);
const char *strata_rule_context_format_share (StrataRuleContext *self, gint64 part, gint64 whole);

/* A cell's value; 0 if it or its column is missing. */
gint64 strata_table_get_number (const StrataTable *table, const char *column, guint row);
/* The row with the greatest value in a column, in a table that has rows. */
guint strata_table_find_greatest (const StrataTable *table, const char *column);
/* The metric that says where the processors' time went, and how many ns one of its raw units is. NULL if none. */
const StrataMetric *strata_profile_find_cpu_metric (const StrataProfile *profile, double *ns);
/* Its name within a sentence. */
const char *strata_metric_get_phrase (const StrataMetric *metric);

void strata_find_frequent_syncs (StrataRuleContext *context);
void strata_find_failing_calls (StrataRuleContext *context);
void strata_find_wasteful_files (StrataRuleContext *context);
void strata_find_contended_locks (StrataRuleContext *context);
void strata_find_run_queue (StrataRuleContext *context);
void strata_find_serial_phase (StrataRuleContext *context);
void strata_find_imbalance (StrataRuleContext *context);
void strata_find_page_faults (StrataRuleContext *context);
void strata_find_leaks (StrataRuleContext *context);
void strata_find_churn (StrataRuleContext *context);
void strata_find_hot_path (StrataRuleContext *context);
void strata_find_blind_spots (StrataRuleContext *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataRuleContext, strata_rule_context_free)
