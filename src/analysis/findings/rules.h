/* The rules that look for problems. Each is a function strata_find_NAME() that adds its findings to the context. A new
 * rule is a source in this folder, a row here and a line in meson.build. */
#pragma once

#include "analysis/findings/rule-context.h"

/* They run in this order, which is also that of findings with equal times. */
/* clang-format off */
#define STRATA_FOR_EACH_RULE(RULE) \
  RULE (deadlock) \
  RULE (critical_path) \
  RULE (frequent_syncs) \
  RULE (wasteful_files) \
  RULE (failing_calls) \
  RULE (contended_locks) \
  RULE (turns) \
  RULE (dominant_wait) \
  RULE (stall) \
  RULE (run_queue) \
  RULE (serial_phase) \
  RULE (runtime_waits) \
  RULE (imbalance) \
  RULE (page_faults) \
  RULE (hot_path) \
  RULE (leaks) \
  RULE (allocation_churn) \
  RULE (untraced_io)
/* clang-format on */

#define STRATA_DECLARE_RULE(name) void strata_find_##name (StrataRuleContext *context);
STRATA_FOR_EACH_RULE (STRATA_DECLARE_RULE)
