/* The ways to type a filter. Each turns a short text into an expression, but for the time range. */
#pragma once

#include "model/filters.h"

typedef struct
{
  const char *title; /* pass to _(), like the hint */
  const char *example;
  const char *hint;
  /* NULL for the time range. */
  char *(*to_expression) (const char *property, const char *text, GError **error);
  const char *property;
} StrataFilterKind;

enum
{
  STRATA_FILTER_KIND_EXPRESSION,
  STRATA_FILTER_KIND_TIME,
};

/* Ends with a row that has no title. */
extern const StrataFilterKind strata_filter_kinds[];

/* "0.5s - 1.2s"; either end may be left out. */
gboolean strata_range_parse (const char *text, StrataRange *range, GError **error);
/* Exact, in the form that strata_range_parse() takes. */
char *strata_range_to_text (StrataRange range);
