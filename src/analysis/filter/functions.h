/* The calls that an expression can make, such as FNAME() and IN_FUNCTION(). */
#pragma once

#include "analysis/filter/compiler.h"

typedef struct _FilterFunction FilterFunction;

typedef struct
{
  FilterCompiler *compiler;
  const FilterNode *node;
  const FilterFunction *function;
  const char *text; /* of the first argument */
  guint64 number;   /* the last numeric argument */
  GRegex *regex;
} FilterCall;

struct _FilterFunction
{
  const char *name;
  /* A letter for each argument: string, regular expression, constant number or property. “+” repeats the last. */
  const char *arguments;
  const char *example;
  void (*emit) (const FilterCall *call);
  void (*expand) (const FilterCall *call, GArray *numbers);
  guint variant;
};

/* NULL if @node calls none. */
const FilterFunction *filter_function_find (const FilterNode *node);
