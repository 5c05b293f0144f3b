/* Parses an expression into a tree. Where gprofng's precedence differs from C's and the source allows that, gprofng's
 * applies. */
#pragma once

#include "analysis/filter/lexer.h"
#include "analysis/filter/node.h"

/* The limit for parentheses, signs and choices. A run of operators of one level is a single node, so it may be any
 * length. */
#define FILTER_MAX_NESTING 200

/* Returns NULL after an error. An empty expression is the number 1. */
FilterNode *filter_parse (FilterSource *source);
