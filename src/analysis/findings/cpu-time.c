#include "analysis/findings/cpu-time.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>

gboolean
strata_time_is_representable (double time)
{
  return time > -9e18 && time < 9e18;
}

const char *
strata_metric_get_phrase (const StrataMetric *metric)
{
  return metric->kind == STRATA_KIND_CLOCK ? _ ("sampled CPU time") : metric->title;
}

/* A database's metric counts as a time only if the name of its unit says so. */
const StrataMetric *
strata_profile_find_cpu_metric (const StrataProfile *profile, double *ns)
{
  const StrataMetric *cpu = strata_profile_find_metric (profile, "totalcpu");

  *ns = 1;
  if (cpu->recorded)
    return cpu;
  for (guint i = 0; i < profile->metrics->len; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (profile, i);
      StrataUnit unit = metric->unit;
      double factor = strata_unit_adopt (&unit, metric->unit_name);

      if (metric->kind != STRATA_KIND_VALUE || unit != STRATA_UNIT_NS)
        continue;
      *ns = factor * (metric->scale != 0 ? metric->scale : 1);
      return metric;
    }
  return NULL;
}
