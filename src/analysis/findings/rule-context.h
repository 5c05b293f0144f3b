/* What the rules work with: the query that they examine, the findings so far, and the strings of those findings. */
#pragma once

#include "analysis/grouping/grouping.h"
#include "analysis/waits/path-sums.h"

/* The rule of the findings that only a comparison has. */
#define STRATA_CHANGE_RULE "changed"

/* Findings with a higher one come first, whatever their times. */
typedef enum
{
  STRATA_PRECEDENCE_NONE,
  STRATA_PRECEDENCE_FAULT,
  STRATA_PRECEDENCE_CHANGE,
  STRATA_PRECEDENCE_WHOLE_CHANGE
} StrataPrecedence;

/* A problem that a rule found. Its strings must last as long as the context: see strata_rule_context_printf(). */
typedef struct
{
  const char *rule;    /* the rule's stable id */
  const char *subject; /* the file, lock or function; may be NULL */
  const char *sentence;
  const char *advice;
  gint64 stake;           /* the time at stake: ns of thread time that it concerns, or STRATA_NOT_RECORDED */
  const StrataView *view; /* the view that shows the evidence */
  const char *filter;     /* keeps only the events that are the evidence; may be NULL */
  const char *label;      /* the filter in a few words */
  StrataRange range;      /* empty unless the evidence is a stretch of time */
  /* The most ns of elapsed time that a fix could save, or STRATA_NOT_RECORDED. With a metric, it is worked out as
   * the sum of that over the evidence on the critical path. */
  gint64 elapsed;
  const char *metric;
  const char *likeness; /* findings of a rule that have the same one are merged; may be NULL */
  StrataPrecedence precedence;
} StrataFinding;

typedef struct
{
  StrataQuery *query;
  StrataProfile *profile;
  StrataRange range; /* the query's range, cut to the length of the run */
  GCancellable *cancellable;
  GError *error; /* the first failure; after it, every computation gives NULL */
  GStringChunk *strings;
  GArray *findings;     /* StrataFinding */
  StrataPathSums *path; /* NULL if the critical path is not known */
  GArray *blocked_time;
} StrataRuleContext;

StrataRuleContext *strata_rule_context_new (StrataQuery *query, GCancellable *cancellable);
void strata_rule_context_free (StrataRuleContext *self);
void strata_rule_context_add (StrataRuleContext *self, StrataFinding finding);
gboolean strata_rule_context_has_found (const StrataRuleContext *self, const char *rule);

static inline gint64
strata_rule_context_get_elapsed (const StrataRuleContext *self)
{
  return self->range.end - self->range.start;
}

/* Whether @time is at least @percent of the elapsed time, and long enough for a person to care. */
gboolean strata_rule_context_is_significant (const StrataRuleContext *self, gint64 time, guint percent);

/* These give NULL or FALSE if an earlier computation has failed, or if none of the kinds was recorded. @filter may be
 * NULL. */
StrataTable *strata_rule_context_compute_view (StrataRuleContext *self, const StrataView *view, const char *filter);
StrataTotals *strata_rule_context_compute_totals (StrataRuleContext *self, const StrataGrouping *grouping);
gboolean strata_rule_context_scan (StrataRuleContext *self, StrataKind kind, StrataBatchFunc func, gpointer data);
/* StrataBlockedCell, which the context owns. */
const GArray *strata_rule_context_get_blocked_time (StrataRuleContext *self);

/* Call it before naming stacks, unless a view with such names has just given rows. */
gboolean strata_rule_context_load_paths (StrataRuleContext *self);

/* These return strings that the context owns. */
const char *strata_rule_context_printf (StrataRuleContext *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Keeps a copy of @text, and frees it. */
const char *strata_rule_context_take (StrataRuleContext *self, char *text);
const char *strata_rule_context_format (StrataRuleContext *self, StrataUnit unit, gint64 value);
const char *strata_rule_context_format_share (StrataRuleContext *self, gint64 part, gint64 whole);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataRuleContext, strata_rule_context_free)
