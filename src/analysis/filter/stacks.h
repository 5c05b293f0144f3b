/* Tests of whole stacks. A test takes a pass over the tree of paths, however deep the stacks are, and returns marks: a
 * new array with a byte for each node. It compares @numbers, which has the number that each node adds to its stack's
 * list. */
#pragma once

#include "analysis/filter/emitter.h"
#include "analysis/filter/node.h"

typedef enum
{
  FILTER_FROM_ROOT = 1 << 0,
  FILTER_TO_LEAF = 1 << 1,
} FilterAnchors;

/* If @node names a stack, such as STACK or USTACKL, returns the property that holds it; otherwise NULL. *@suffix gets
 * 'L' for a list of lines, 'I' for instructions, or 0 for functions. */
const char *filter_stacks_find_property (const FilterNode *node, char *suffix);
gboolean filter_is_stack (const FilterNode *node);
gboolean filter_is_stack_of_lines (const FilterNode *node);

/* The number of each node: its function, or with @suffix 'L' its line, 'I' its frame and 'P' its function or cold part.
 */
guint64 *filter_stacks_list_numbers (StrataPaths *paths, char suffix);
/* Marks the nodes whose own number is in @set, or without @inside, those whose number is not. */
guint8 *filter_stacks_find_leaves (const StrataPaths *paths, const guint64 *numbers, const FilterStep *set,
                                   gboolean inside);
/* Marks those nodes, and all that lie under them. */
guint8 *filter_stacks_find_some (const StrataPaths *paths, const guint64 *numbers, const FilterStep *set,
                                 gboolean inside);
/* Marks the nodes whose stacks have every number of @set. */
guint8 *filter_stacks_find_all (const StrataPaths *paths, const guint64 *numbers, const FilterStep *set);
/* Marks the nodes whose stacks have consecutive calls that match @fragment, which has a set for each call, caller
 * first. */
guint8 *filter_stacks_find_fragment (const StrataPaths *paths, const guint64 *numbers, const FilterStep *fragment,
                                     guint length, FilterAnchors anchors);
/* Emits the test that an event's stack, as @property gives it, ends at a marked node. */
void filter_emit_stack_test (FilterEmitter *emitter, const char *property, const guint8 *marks);
