/* The arithmetic of a comparison. All columns are those of @table. */
#pragma once

#include "analysis/query/repeats.h"
#include "analysis/table/table.h"

/* The values of one metric on one side of the comparison: a baseline, or the run in question. */
typedef struct
{
  StrataColumn *column;
  StrataMoments *moments; /* for each row and the total; NULL if no side has repeats */
  double step;            /* see strata_get_sampling_step() */
} StrataSideValues;

/* How much one sample of @metric stands for; 0 if it is measured exactly, or nothing is known. @metric may be NULL. */
double strata_get_sampling_step (const StrataProfile *profile, const StrataMetric *metric);
void strata_fill_delta (const StrataTable *table, StrataColumn *delta, const StrataColumn *before,
                        const StrataColumn *after);
void strata_fill_ratio (const StrataTable *table, StrataColumn *ratio, const StrataColumn *before,
                        const StrataColumn *after);
/* The ends of the 95% interval around @delta. */
void strata_fill_interval (const StrataTable *table, const StrataColumn *delta, StrataColumn *low, StrataColumn *high,
                           const StrataSideValues *before, const StrataSideValues *after);
/* Dims the cells whose change is within the margin of the 95% interval or, without repeats, within sampling noise. */
void strata_dim_noise (const StrataTable *table, StrataColumn *column, const StrataSideValues *before,
                       const StrataSideValues *after);
