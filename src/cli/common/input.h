/* What the commands that read recordings share: their options, loading, and their exit status. */
#pragma once

#include "analysis/query/query.h"

typedef enum
{
  STRATA_EXIT_DONE = 0,
  STRATA_EXIT_FAILED = 1,   /* cannot read or write */
  STRATA_EXIT_USAGE = 2,    /* bad usage, filter or metric */
  STRATA_EXIT_DAMAGED = 3,  /* done, but the input is damaged */
  STRATA_EXIT_EXCEEDED = 4, /* a check failed */
} StrataExit;

typedef struct _StrataInput StrataInput;

/* Adds the options of analysis/query/options.h to @context. */
StrataInput *strata_input_new (GOptionContext *context);
void strata_input_free (StrataInput *self);

typedef enum
{
  STRATA_INPUT_SUMS,     /* several recordings are always summed */
  STRATA_INPUT_COMPARES, /* with a baseline, repeats of a run are kept apart */
  STRATA_INPUT_GPROFNG,  /* summed, and under gprofng's own rules */
} StrataInputUse;

/* Checks the options, then loads. Returns the queries, baselines first, or NULL with @error set. */
GPtrArray *strata_input_load_queries (StrataInput *self, const char *const *paths, StrataInputUse use, GError **error);

/* Prints @message to standard error. */
void strata_print_remark (const char *message);
/* Prints @error to standard error, and returns the exit status that goes with it. */
StrataExit strata_exit_with_error (const GError *error);
/* Prints @warnings (const StrataWarning) to standard error, other than notes, and returns the exit status of a
 * command that did its work on @queries. */
StrataExit strata_exit_with_warnings (GPtrArray *warnings, GPtrArray *queries);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataInput, strata_input_free)
