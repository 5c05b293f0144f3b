/* Turns what the rules found into the list that people read. */
#pragma once

#include "analysis/findings/rule-context.h"

/* Merges the findings that are alike, works out their elapsed time, and puts the most important first. */
void strata_rule_context_rank_findings (StrataRuleContext *self);
/* @name without its numbers, as a likeness. */
const char *strata_rule_context_drop_numbers (StrataRuleContext *self, const char *name);
