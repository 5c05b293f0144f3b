/* Tests of whole stacks. Each takes one pass over the tree of paths, however deep the stacks are, and gives a new
 * table with a byte for each node. */
#pragma once

#include "analysis/filter/compiler.h"

typedef enum
{
  FILTER_FROM_ROOT = 1 << 0,
  FILTER_TO_LEAF = 1 << 1,
} FilterAnchors;

/* Marks, in place, every node that lies under a marked one. */
void filter_stacks_spread (const StrataPaths *paths, guint8 *marks);
/* The nodes whose calls contain @fragment: sets of symbols, caller first. */
guint8 *filter_stacks_find_fragment (const StrataPaths *paths, const guint64 *symbols, const FilterStep *fragment,
                                     guint length, FilterAnchors anchors);
/* What each node adds to its stack's list: its function, or with @suffix 'L' its line number, 'I' its frame and
 * 'P' its function or cold part. */
guint64 *filter_stacks_list_symbols (StrataPaths *paths, char suffix);
/* Sorts @values in place, and returns a MEMBER step that borrows them. */
FilterStep filter_set_of (guint64 *values, gsize length);
/* Emits the test that an event's stack, as @property gives it, ends at a marked node. */
void filter_emit_stack_test (FilterCompiler *compiler, const char *property, const guint8 *marks);
