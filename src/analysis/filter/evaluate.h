/* Runs a program on the events of one chunk. */
#pragma once

#include "analysis/filter/memo.h"
#include "analysis/filter/program.h"

/* Sets the bit of each of the chunk's events that passes. */
void filter_program_select (const FilterProgram *self, const FilterScope *scope, FilterBitmap *passed);
/* Sets @passed for each of @pieces. */
void filter_program_test (const FilterProgram *self, const FilterScope *scope, const StrataPieces *pieces,
                          guint8 *passed);
/* Writes the value of each of @pieces, or STRATA_NOT_RECORDED where it has none. */
void filter_program_evaluate (const FilterProgram *self, const FilterScope *scope, const StrataPieces *pieces,
                              gint64 *values);
