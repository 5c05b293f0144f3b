/* Turns a tree into a program for one profile. Names and stacks are tested here, once each, into tables.
 * Every function that returns a gboolean returns FALSE after a fault, which the source then holds. */
#pragma once

#include "analysis/filter/parser.h"
#include "analysis/filter/program.h"

#define FILTER_MAX_STEPS 20000

typedef struct
{
  FilterSource *source;
  StrataProfile *profile;
  StrataSettings *settings;
  StrataPaths *paths; /* NULL until it is needed */
  FilterProgram *program;
  guint depth;
  guint effort; /* counts the nodes compiled, even those that fold to nothing */
} FilterCompiler;

/* compiler.c. The steps of a node leave one value on the stack. */
gboolean filter_compile (FilterCompiler *self, const FilterNode *node);
/* Sets *@is_constant, and if so *@value. Leaves no steps. */
gboolean filter_try_constant (FilterCompiler *self, const FilterNode *node, gboolean *is_constant, guint64 *value);
StrataPaths *filter_get_paths (FilterCompiler *self);
void filter_emit_constant (FilterCompiler *self, guint64 value);
void filter_emit_property (FilterCompiler *self, const char *name);
void filter_emit_operator (FilterCompiler *self, FilterOperator op);
/* Takes over @data. */
void filter_emit_test (FilterCompiler *self, FilterStepType type, gpointer data, gsize length);
void filter_program_init (FilterProgram *self);
void filter_program_clear (FilterProgram *self);

/* calls.c and functions.c */
gboolean filter_compile_call (FilterCompiler *self, const FilterNode *call);
/* Whether it is FNAME() or the like, which stand for lists. If so, the second appends their guint64s. */
gboolean filter_is_list_call (const FilterNode *node);
gboolean filter_expand_list_call (FilterCompiler *self, const FilterNode *call, GArray *numbers);
/* Emits nothing and returns FALSE, without a fault, if the profile has no such label. */
gboolean filter_emit_label (FilterCompiler *self, const char *name);

/* lists.c */
gboolean filter_compile_membership (FilterCompiler *self, const FilterNode *node);
gboolean filter_is_stack (const FilterNode *node);
/* STACKL and its like. */
gboolean filter_is_stack_of_lines (const FilterNode *node);

/* names.c: FILE, THREAD and the others whose values are text. @strings is one string or a list of them. */
gboolean filter_is_named (const FilterNode *node);
gboolean filter_compile_named (FilterCompiler *self, const FilterNode *name, FilterOperator op,
                               const FilterNode *strings);
