/* The view “summary”, whose rows are the findings. It is not in analysis/views, because its rules use those views. */
#pragma once

#include "analysis/findings/rule-context.h"
#include "analysis/table/view.h"

extern const StrataView strata_summary_view;

typedef void (*StrataExtraRule) (StrataRuleContext *context, gpointer data);

/* The view's compute function, with one more rule, which may be NULL. */
StrataTable *strata_summary_compute_with (const StrataViewRequest *request, StrataExtraRule extra_rule, gpointer data,
                                          GError **error);

/* Whether @note is one of those in which a summary says how its runs were recorded. */
gboolean strata_summary_note_is_method (const StrataWarning *note);
/* The messages of those notes in @table, a line for each; NULL if it has none. */
char *strata_summary_dup_method (const StrataTable *table);
