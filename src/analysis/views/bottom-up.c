/* The bottom-up tree: each function, and under it the chains of its callers, with the part of its cost that came along
 * each. The whole tree can be quadratic in the depth of the stacks, so the heaviest rows are expanded first, up to a
 * limit. */
#include "analysis/code/code-table-builder.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

#define MOST_CALLER_ROWS 200000
#define MOST_STEPS 40000000

/* How far up its stack a position has been followed. Each position is in the list of one row, in rising order. */
typedef struct
{
  guint32 cursor; /* the call or inlined region that has been reached */
  guint32 next;   /* 0 ends the list */
} ListEntry;

typedef struct
{
  guint32 first;
  guint32 last;
  double weight;
} List;

typedef struct
{
  StrataCodeTableBuilder *builder;
  ListEntry *entries;
  GArray *lists;     /* by row */
  GTree *unexpanded; /* the rows that are still to be expanded, heaviest first */
  guint64 n_steps;
} BottomUp;

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer lists)
{
  guint first = GPOINTER_TO_UINT (a), second = GPOINTER_TO_UINT (b);
  double difference =
      g_array_index ((GArray *) lists, List, second).weight - g_array_index ((GArray *) lists, List, first).weight;

  return difference != 0 ? (difference > 0 ? 1 : -1) : (first > second) - (first < second);
}

static void
move_to_row (BottomUp *self, guint32 position, guint32 cursor, guint32 row)
{
  if (row == self->lists->len)
    g_array_set_size (self->lists, row + 1);

  List *list = &g_array_index (self->lists, List, row);
  *(list->first == 0 ? &list->first : &self->entries[list->last].next) = position;
  list->last = position;
  self->entries[position] = (ListEntry){ cursor, 0 };
  strata_code_table_builder_add_exclusive (self->builder, row, position);
  strata_code_table_builder_add_inclusive (self->builder, row, position, self->builder->tree->positions[position].end);
}

static void
queue_rows_from (BottomUp *self, guint32 first)
{
  for (guint32 row = first; row < self->lists->len; row++)
    {
      g_array_index (self->lists, List, row).weight = strata_code_table_builder_get_weight (self->builder, row);
      g_tree_insert (self->unexpanded, GUINT_TO_POINTER (row), NULL);
    }
}

static guint32
find_caller (const StrataTreeSums *tree, guint32 position)
{
  do
    position = tree->positions[position].parent;
  while (!strata_tree_sums_is_call (tree, position)
         && strata_paths_get_scope (tree->paths, tree->positions[position].node) != STRATA_SCOPE_REGION);
  return position;
}

static void
expand_row (BottomUp *self, guint32 row)
{
  guint32 first_child = self->lists->len, next;

  g_tree_remove (self->unexpanded, GUINT_TO_POINTER (row));
  for (guint32 position = g_array_index (self->lists, List, row).first; position != 0; position = next)
    {
      guint32 callee = self->entries[position].cursor;
      guint32 caller = find_caller (self->builder->tree, callee);

      next = self->entries[position].next;
      self->n_steps++;
      if (caller != 0)
        move_to_row (self, position, caller,
                     strata_code_table_builder_get_call_row (self->builder, row, caller, callee));
    }
  queue_rows_from (self, first_child);
}

static void
add_top_rows (BottomUp *self)
{
  const StrataTreeSums *tree = self->builder->tree;

  for (guint32 position = 1; position < tree->n_positions; position++)
    if ((strata_tree_sums_is_call (tree, position) || strata_tree_sums_has_cost (tree, position))
        && strata_tree_sums_is_listed (tree, position))
      move_to_row (self, position, tree->positions[position].call,
                   strata_code_table_builder_get_function_row (self->builder, STRATA_NONE, position));
  queue_rows_from (self, 0);
}

static StrataTable *
compute_bottom_up (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataCodeTableBuilder) builder = strata_code_table_builder_new (request, error);

  if (builder == NULL)
    return NULL;

  g_autofree ListEntry *entries = g_new0 (ListEntry, builder->tree->n_positions);
  g_autoptr (GArray) lists = g_array_new (FALSE, TRUE, sizeof (List));
  g_autoptr (GTree) unexpanded = g_tree_new_with_data (compare_rows, lists);
  BottomUp self = { builder, entries, lists, unexpanded };

  add_top_rows (&self);
  for (guint most_rows = lists->len + MOST_CALLER_ROWS; g_tree_nnodes (unexpanded) > 0;)
    {
      if (g_cancellable_set_error_if_cancelled (request->cancellable, error))
        return NULL;
      if (lists->len > most_rows || self.n_steps > MOST_STEPS)
        {
          strata_warnings_add (builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "bottom-up-shortened",
                               _ ("There are too many chains of callers to list, so some end early. The values shown "
                                  "are exact. Filter by a function, or use the Callers view, to follow one further."));
          break;
        }
      expand_row (&self, GPOINTER_TO_UINT (g_tree_node_key (g_tree_node_first (unexpanded))));
    }
  return strata_code_table_builder_finish (builder, &strata_bottom_up_rows, STRATA_CODE_TABLE_TREE);
}

const StrataView strata_bottom_up_view = { "bottom-up", N_ ("Bottom-Up"), STRATA_SECTION_CODE, STRATA_ALL_KINDS,
                                           compute_bottom_up };
