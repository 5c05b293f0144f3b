/* A metric sums one measure over the events of one kind whose category lies in a range. */
#pragma once

#include "base/units.h"
#include "profile/kinds.h"

typedef enum
{
  STRATA_MEASURE_COUNT,
  STRATA_MEASURE_DURATION,
  STRATA_MEASURE_AMOUNT,
  STRATA_MEASURE_WEIGHT, /* AMOUNT plus DURATION: a tick has the one and a span the other */
  STRATA_MEASURE_LEAKED,
  STRATA_N_MEASURES
} StrataMeasure;

/* Strings are static or interned in the profile. */
typedef struct
{
  const char *id;
  const char *title; /* translated */
  StrataUnit unit;
  StrataKind kind;
  StrataMeasure measure;
  guint first_category;
  guint last_category;
  gboolean secondary; /* its column starts hidden */
  gboolean recorded;  /* some process measured it: see strata_profile_measures() */
  double scale;       /* if not 0, values are fixed-point: multiply by this to get real numbers */
  const char *unit_name;
  const char *whole;    /* the id of the metric that it is a part of, or NULL; the parts of one whole do not overlap */
  gboolean is_headline; /* the summary of a run states its total */
} StrataMetric;

/* Whether it counts only what happens while a thread executes instructions. */
gboolean strata_metric_is_on_cpu (const StrataMetric *self);

/* Whether its kind has several categories and it covers them all, as Thread Time and I/O Time do. */
gboolean strata_metric_spans_categories (const StrataMetric *self);

/* Returns the metrics that every profile has, none of them recorded yet. */
GArray *strata_metrics_new_builtin (void);
