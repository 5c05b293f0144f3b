/* The findings of a comparison that say what changed, and by how much. */
#pragma once

#include "analysis/findings/rule-context.h"

/* Computes a view of a baseline and a run side by side, with all the columns of a comparison. */
typedef StrataTable *(*StrataCompareFunc) (const StrataView *view, StrataQuery *baseline, StrataQuery *query,
                                           GCancellable *cancellable, GError **error);

/* Adds them to the context of the run. */
void strata_find_changes (StrataRuleContext *context, StrataQuery *baseline, StrataCompareFunc compare);
