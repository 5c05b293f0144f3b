#include "analysis/query/repeats.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

GPtrArray *
strata_query_list_repeats (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  const GPtrArray *others = strata_query_get_profile (query)->repeats;
  g_autoptr (GPtrArray) queries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);

  for (guint i = 0; i < others->len; i++)
    {
      StrataQuery *other =
          strata_query_new (others->pdata[i], strata_query_get_expression (query), strata_query_get_range (query),
                            strata_query_get_settings (query), cancellable, error);

      if (other == NULL)
        return NULL;
      g_ptr_array_add (queries, other);
    }
  g_ptr_array_add (queries, strata_query_ref (query));
  return g_steal_pointer (&queries);
}

char *
strata_profile_describe_repeat (const StrataProfile *profile)
{
  if (profile->repeats->len == 0)
    return NULL;
  return g_strdup_printf (_ ("%s, the first of %u repeats"), strata_profile_get_run (profile, 0)->name,
                          profile->repeats->len + 1);
}

void
strata_moments_add (StrataMoments *self, double value)
{
  if (isnan (value))
    return;

  double distance = self->n > 0 ? value - strata_moments_get_mean (self) : 0;
  self->squares += distance * distance * self->n / (self->n + 1);
  self->sum += value;
  self->n++;
}

double
strata_moments_get_mean (const StrataMoments *self)
{
  return self->n > 0 ? self->sum / self->n : NAN;
}

double
strata_moments_get_deviation (const StrataMoments *self)
{
  return self->n > 1 ? sqrt (self->squares / (self->n - 1)) : NAN;
}

char *
strata_moments_format (const StrataMoments *self, StrataUnit unit, const char *unit_name)
{
  g_autofree char *mean = strata_format_amount (unit, unit_name, strata_moments_get_mean (self));
  g_autofree char *deviation =
      self->n > 1 ? strata_format_amount (unit, unit_name, strata_moments_get_deviation (self)) : NULL;

  return g_strjoin (" ± ", mean, deviation, NULL);
}

/* The point of Student's distribution with 2.5% beyond it. Its logarithm is nearly a straight line over 1 / @degrees,
 * so these few give it within 0.5%. */
static double
get_t (double degrees)
{
  static const struct
  {
    double degrees;
    double t;
  } known[] = { { 1, 12.7062 }, { 1.25, 8.028 }, { 1.5, 6.0167 }, { 2, 4.3027 }, { 2.5, 3.5747 },   { 3, 3.1824 },
                { 4, 2.7764 },  { 6, 2.4469 },   { 10, 2.2281 },  { 20, 2.086 }, { INFINITY, 1.96 } };
  guint i = 1;

  while (known[i].degrees < degrees)
    i++;

  double way = (1 / known[i - 1].degrees - 1 / degrees) / (1 / known[i - 1].degrees - 1 / known[i].degrees);
  return known[i - 1].t * pow (known[i].t / known[i - 1].t, way);
}

/* The number of samples in a value is Poisson distributed, so its variance is the value times the step. */
static double
get_variance_of_mean (const StrataMoments *self, double step, const StrataMoments *other)
{
  double deviation = strata_moments_get_deviation (self->n > 1 ? self : other);

  return fmax (deviation * deviation, fabs (strata_moments_get_mean (self)) * step) / self->n;
}

double
strata_moments_get_margin (const StrataMoments *before, double before_step, const StrataMoments *after,
                           double after_step)
{
  if (MIN (before->n, after->n) == 0 || MAX (before->n, after->n) == 1)
    return NAN;

  double a = get_variance_of_mean (before, before_step, after), b = get_variance_of_mean (after, after_step, before);
  if (a + b == 0 || !isfinite (a + b))
    return a + b == 0 ? 0 : NAN;

  double share = a / (a + b);
  double degrees = MIN (before->n, after->n) == 1
                       ? MAX (before->n, after->n) - 1
                       : 1 / (share * share / (before->n - 1) + (1 - share) * (1 - share) / (after->n - 1));
  return get_t (degrees) * sqrt (a + b);
}
