/* How much of the elapsed time a finding concerns: the part of its evidence that lies on the critical path. */
#pragma once

#include "analysis/findings/rule-context.h"

/* Sets the context's path, unless that explains too little of the run to rank findings by. */
void strata_rule_context_load_path (StrataRuleContext *self);
/* The sum of a metric over the events that pass @filter, which may be NULL, and that lie on the path. */
gint64 strata_rule_context_sum_on_path (StrataRuleContext *self, const char *filter, const char *metric);

typedef gboolean (*StrataWaitTest) (const StrataProfile *profile, const StrataWait *wait, gconstpointer data);
/* For how long the path follows the wakers of waits that pass @test, and so what the run might gain without them. */
gint64 strata_rule_context_sum_followed_waits (const StrataRuleContext *self, StrataWaitTest test, gconstpointer data);
/* What threads that take turns might gain side by side, if they waited @time in all. The path would understate it: it
 * follows only the last of the waits that a timeout or a wake in vain divides. */
gint64 strata_rule_context_bound_turns (const StrataRuleContext *self, gint64 time);
