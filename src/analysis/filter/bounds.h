/* Runs a program on the least and greatest values of a chunk, to learn whether its events have to be read at all. */
#pragma once

#include "analysis/filter/program.h"

/* What is known of the expression from the bounds of the scope's chunk. */
typedef enum
{
  FILTER_PASSES_NONE,
  FILTER_PASSES_SOME,
  FILTER_PASSES_ALL,
} FilterVerdict;

FilterVerdict filter_program_test_bounds (const FilterProgram *self, const FilterScope *scope);
