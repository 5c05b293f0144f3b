#include "analysis/compare/changes.h"

#include <math.h>

/* Two sampled values differ only if they are further apart than this many standard deviations. */
#define NOISE_DEVIATIONS 2

double
strata_get_sampling_step (const StrataProfile *profile, const StrataMetric *metric)
{
  const StrataEvents *counters = strata_profile_find_events (profile, STRATA_KIND_COUNTER);
  gint64 step = 0;

  if (metric != NULL && metric->kind == STRATA_KIND_CLOCK)
    for (guint i = 0; i < profile->processes->len; i++)
      step = MAX (step, strata_profile_get_process (profile, i)->tick);
  if (metric != NULL && metric->kind == STRATA_KIND_COUNTER && counters != NULL && counters->chunks->len > 0)
    step = ((StrataChunk *) g_ptr_array_index (counters->chunks, 0))->columns[STRATA_FIELD_AMOUNT].min;
  return (double) step;
}

static double
get_margin (const StrataSideValues *before, const StrataSideValues *after, guint row)
{
  return strata_moments_get_margin (&before->moments[row], before->step, &after->moments[row], after->step);
}

void
strata_fill_interval (const StrataTable *table, const StrataColumn *delta, StrataColumn *low, StrataColumn *high,
                      const StrataSideValues *before, const StrataSideValues *after)
{
  g_assert (before->moments != NULL && after->moments != NULL);
  for (guint row = 0; row <= table->n_rows; row++)
    {
      double change = strata_table_get_real (table, delta, row), margin = get_margin (before, after, row);

      strata_column_set_real (low, row, change - margin);
      strata_column_set_real (high, row, change + margin);
    }
}

/* The number of samples in a value is Poisson distributed, so its variance is the value times the step. */
void
strata_dim_noise (const StrataTable *table, StrataColumn *column, const StrataSideValues *before,
                  const StrataSideValues *after)
{
  gboolean is_sampled = before->step != 0 || after->step != 0;

  if (!is_sampled && after->moments == NULL)
    return;
  column->dimmed = g_new (guint8, table->n_rows + 1);
  for (guint row = 0; row <= table->n_rows; row++)
    {
      double a = strata_table_get_real (table, before->column, row),
             b = strata_table_get_real (table, after->column, row);
      double margin = after->moments != NULL ? get_margin (before, after, row) : NAN;

      if (isnan (margin) && is_sampled)
        margin = NOISE_DEVIATIONS * sqrt (a * before->step + b * after->step);
      column->dimmed[row] = fabs (b - a) <= margin;
    }
}

void
strata_fill_delta (const StrataTable *table, StrataColumn *delta, const StrataColumn *before, const StrataColumn *after)
{
  /* Reals were rounded to a fixed point that depends on their run's total, so equal ones can differ by this much. */
  double rounding = 1e-13
                    * fmax (fabs (strata_table_get_real (table, before, STRATA_TOTAL_ROW)),
                            fabs (strata_table_get_real (table, after, STRATA_TOTAL_ROW)));

  delta->flags |= STRATA_COLUMN_SIGNED | STRATA_COLUMN_NO_SHARE;
  for (guint row = 0; row <= table->n_rows; row++)
    if (delta->reals != NULL)
      {
        double change = strata_table_get_real (table, after, row) - strata_table_get_real (table, before, row);

        delta->reals[row] = fabs (change) <= rounding ? 0 : change;
      }
    else if (before->values[row] == STRATA_NOT_RECORDED || after->values[row] == STRATA_NOT_RECORDED)
      delta->values[row] = STRATA_NOT_RECORDED;
    else
      delta->values[row] = (gint64) ((guint64) after->values[row] - (guint64) before->values[row]);
}

void
strata_fill_ratio (const StrataTable *table, StrataColumn *ratio, const StrataColumn *before, const StrataColumn *after)
{
  g_assert (ratio->reals != NULL);
  for (guint row = 0; row <= table->n_rows; row++)
    {
      double a = strata_table_get_real (table, before, row), b = strata_table_get_real (table, after, row);

      ratio->reals[row] = a != 0 ? b / a : b == 0 ? 1 : NAN;
    }
}
