/* The calls that an expression can make, such as FNAME() and IN_FUNCTION(). */
#pragma once

#include "analysis/filter/emitter.h"
#include "analysis/filter/node.h"

typedef struct _FilterFunction FilterFunction;

typedef struct
{
  FilterEmitter *emitter;
  const FilterNode *node;
  const FilterFunction *function;
  const char *text; /* of the first argument */
  guint64 number;   /* the last numeric argument */
  guint64 previous_number;
  GRegex *regex;
} FilterCall;

struct _FilterFunction
{
  const char *name;
  /* A letter for each argument: string, regular expression, constant number or property. “+” repeats the last. */
  const char *arguments;
  const char *example;
  /* A test has emit(). A function that stands for a list has expand(), which appends its guint64 values. */
  void (*emit) (const FilterCall *call);
  void (*expand) (const FilterCall *call, GArray *numbers);
  guint variant; /* tells apart the functions that share an emit() */
};

/* Returns NULL if @node is not a call of a known function. */
const FilterFunction *filter_function_find (const FilterNode *node);
/* Emits the test that an event lies in a label. If the profile has no such label, emits nothing and returns FALSE. */
gboolean filter_emit_label (FilterEmitter *self, const char *name);
/* Emits the test that an event lies on the run's critical path. Returns FALSE after an error. */
gboolean filter_emit_critical_path (FilterEmitter *self, const FilterNode *node);
