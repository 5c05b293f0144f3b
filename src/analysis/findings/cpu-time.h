/* CPU time for the rules, whether it comes from clock ticks or from the summed values of a database. */
#pragma once

#include "profile/profile.h"

/* The metric that measures CPU time, or NULL. Sets *@ns to the ns in one of its raw units. */
const StrataMetric *strata_profile_find_cpu_metric (const StrataProfile *profile, double *ns);
/* What to call that metric within a sentence. */
const char *strata_metric_get_phrase (const StrataMetric *metric);
/* Whether @time, in ns, fits in a gint64. A database can hold any number, but beyond 285 years there is no finding. */
gboolean strata_time_is_representable (double time);
