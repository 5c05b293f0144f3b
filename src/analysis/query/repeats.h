/* The repeats of a run in a comparison, and how a value varies among them. */
#pragma once

#include "analysis/query/query.h"

/* A query like @query for each repeat of its run. @query itself is for the first repeat, and comes last in the array.
 * It can read symbols, so call it from a task. */
GPtrArray *strata_query_list_repeats (StrataQuery *query, GCancellable *cancellable, GError **error);
/* "a.er, the first of 3 repeats"; NULL if there is only one. */
char *strata_profile_describe_repeat (const StrataProfile *profile);

/* Zero-initialise it. */
typedef struct
{
  guint n;
  double sum;
  double squares; /* of the distances from the mean */
} StrataMoments;

/* Ignores NAN. */
void strata_moments_add (StrataMoments *self, double value);
/* NAN without a value. */
double strata_moments_get_mean (const StrataMoments *self);
/* The sample standard deviation; NAN with fewer than two values. */
double strata_moments_get_deviation (const StrataMoments *self);
/* "1.20 s ± 35.0 ms", or the value alone if there is only one. @unit_name is for STRATA_UNIT_OTHER. */
char *strata_moments_format (const StrataMoments *self, StrataUnit unit, const char *unit_name);

/* Half the width of the 95% interval of the difference between two means, by Welch's method. A side with one value is
 * taken to vary as much as the other; NAN if both have only one. A value that was sampled in steps of @before_step or
 * @after_step varies by its sampling noise at least; they are 0 for exact values. */
double strata_moments_get_margin (const StrataMoments *before, double before_step, const StrataMoments *after,
                                  double after_step);
