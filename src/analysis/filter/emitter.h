/* Appends steps to a program for one profile, and folds operators on constants as it goes. */
#pragma once

#include "analysis/filter/lexer.h"
#include "analysis/filter/program.h"

typedef struct
{
  FilterSource *source; /* gets the errors and cautions */
  StrataProfile *profile;
  StrataSettings *settings;
  StrataPathsHandle *handle;
  StrataPaths *paths; /* NULL until it is needed */
  FilterProgram *program;
  guint depth;      /* the number of values that the steps so far leave on the stack */
  guint n_compiled; /* counts the nodes compiled, even those that fold to nothing */
} FilterEmitter;

StrataPaths *filter_get_paths (FilterEmitter *self);
void filter_emit_constant (FilterEmitter *self, guint64 value);
/* There must be a property of this name. */
void filter_emit_property (FilterEmitter *self, const char *name);
void filter_emit_operator (FilterEmitter *self, FilterOperator op);
/* Emits a TABLE or MEMBER step, which takes over @data. */
void filter_emit_test (FilterEmitter *self, FilterStepType type, gpointer data, gsize length);
void filter_emit_choice (FilterEmitter *self);
/* Removes the steps from @first_step on, which compute one value. If that is a constant, sets *@value and returns TRUE.
 */
gboolean filter_discard_value (FilterEmitter *self, guint first_step, guint64 *value);
