/* Finds the expressions that gprofng and C read differently. Each check fails with an error that shows both readings.
 * If the source allows such expressions, it adds a caution instead, and the edits that make gprofng's reading
 * explicit. */
#pragma once

#include "analysis/filter/lexer.h"
#include "analysis/filter/node.h"

/* Replaces the text from start up to end. */
typedef struct
{
  const char *start;
  const char *end;
  const char *text;
  const char *partner; /* of a closing parenthesis: where the opening one goes */
} FilterEdit;

GArray *filter_edits_new (void);
void filter_check_precedence (FilterSource *source, const FilterNode *chain);
void filter_check_membership (FilterSource *source, const FilterNode *test);
/* For a list where one value is needed. Returns FALSE after an error. */
gboolean filter_check_list_as_value (FilterSource *source, const FilterNode *list);
/* The text from @start up to @end with the @edits, which lie within it. Sorts them. */
char *filter_apply_edits (const char *start, const char *end, GArray *edits);
