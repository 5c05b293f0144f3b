/* The kinds of filter that the user can pick or type. All but the time range turn a short text into an expression. */
#pragma once

#include "analysis/table/table.h"
#include "model/filters.h"

typedef struct
{
  const char *title; /* pass to _(), like the hint */
  const char *example;
  const char *hint;
  /* NULL for the time range. */
  char *(*to_expression) (const char *property, const char *text, GError **error);
  const char *property;
  const StrataView *view; /* whose rows the user can pick from; may be NULL */
  gboolean offers_operations;
} StrataFilterKind;

enum
{
  STRATA_FILTER_KIND_TIME = 9,
  STRATA_FILTER_KIND_EXPRESSION,
};

/* Ends with a row that has no title. */
extern const StrataFilterKind strata_filter_kinds[];

/* Parses a text such as "0.5s - 1.2s". Either end may be left out. */
gboolean strata_range_parse (const char *text, StrataRange *range, GError **error);
/* Writes @range without rounding, in the form that strata_range_parse() takes. */
char *strata_range_to_text (StrataRange range);
