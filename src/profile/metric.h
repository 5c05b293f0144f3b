/* A metric sums one measure over the events of one kind whose category lies in a range. */
#pragma once

#include "profile/kinds.h"

typedef enum
{
  STRATA_UNIT_COUNT,
  STRATA_UNIT_NS, /* a length of time */
  STRATA_UNIT_BYTES,
  STRATA_UNIT_TIME,    /* a moment: ns from the start of the run */
  STRATA_UNIT_NUMBER,  /* a number that names something, such as a thread id: never grouped or summed */
  STRATA_UNIT_ADDRESS, /* shown in hexadecimal */
  STRATA_UNIT_RATIO,
  STRATA_UNIT_PERCENT,
  STRATA_UNIT_OTHER, /* the recording's own unit: see unit_name */
  STRATA_UNIT_TEXT,
} StrataUnit;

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
  const char *whole; /* the id of the metric that it is a part of, or NULL; the parts of one whole do not overlap */
} StrataMetric;

/* Whether it counts only what happens while a thread executes instructions. */
gboolean strata_metric_is_on_cpu (const StrataMetric *self);

/* Returns the metrics that every profile has, none of them recorded yet. */
GArray *strata_metrics_new_builtin (void);
