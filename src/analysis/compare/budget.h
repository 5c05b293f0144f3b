/* A limit on a metric, by itself or against a baseline: "totalcpu=+5%", "elapsed=+200ms", "ioreadbytes=4MiB". */
#pragma once

#include "base/error.h"
#include "profile/metric.h"

typedef struct
{
  char *metric;
  char *limit;        /* as it was written */
  gboolean is_change; /* it has a sign or is a percentage, so it counts from the baseline */
} StrataBudget;

/* Checks all that can be checked without knowing the metric's unit. */
StrataBudget *strata_budget_parse (const char *text, GError **error);
void strata_budget_free (StrataBudget *self);
/* The greatest value that passes, in the metric's base unit. @unit_name is for STRATA_UNIT_OTHER. */
gboolean strata_budget_get_ceiling (const StrataBudget *self, StrataUnit unit, const char *unit_name, double baseline,
                                    double *ceiling, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBudget, strata_budget_free)
