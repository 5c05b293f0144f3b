/* Every row of every code view, on random recursive stacks, against a reference that reads one stack at a time. */
#include "analysis/catalog.h"
#include "analysis/grouping/totals.h"
#include "support/profiles.h"

static const char *const metrics[] = { "totalcpu", "iowritebytes", "heapleakbytes", "sync" };

typedef struct
{
  StrataProfile *profile;
  StrataQuery *query;
  GHashTable *expected; /* "COLUMN ROW" → gint64 */
} Fixture;

typedef struct
{
  GPtrArray *functions; /* outermost first */
  GPtrArray *lines;
  const char *metric;
  gint64 value;
  GHashTable *counted;
} Stack;

static void
set_up (Fixture *fixture, gconstpointer seed)
{
  fixture->profile = test_profile_new_random (GPOINTER_TO_UINT (seed), 300);
  fixture->query = test_query_new (fixture->profile, GPOINTER_TO_UINT (seed) % 2 ? "TID != 102" : NULL);
  fixture->expected = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

static void
tear_down (Fixture *fixture, gconstpointer seed)
{
  g_hash_table_unref (fixture->expected);
  strata_query_unref (fixture->query);
  strata_profile_unref (fixture->profile);
}

/* A stack counts once for a cell, however often it is asked to. */
static void
count (Fixture *fixture, const Stack *stack, const char *flavor, const char *row)
{
  g_autofree char *cell = g_strconcat (flavor, stack->metric, " ", row, NULL);

  if (!g_hash_table_contains (fixture->expected, cell))
    g_hash_table_insert (fixture->expected, g_strdup (cell), g_new0 (gint64, 1));
  if (g_hash_table_add (stack->counted, g_strdup (cell)))
    *(gint64 *) g_hash_table_lookup (fixture->expected, cell) += stack->value;
}

static void
read_stack (const StrataProfile *profile, guint32 id, Stack *stack)
{
  for (; id != STRATA_EMPTY_STACK; id = strata_profile_get_stack_caller (profile, id))
    {
      const StrataFrame *frame = strata_profile_get_frame (profile, strata_profile_get_stack_frame (profile, id));

      g_ptr_array_insert (stack->functions, 0, (gpointer) frame->function);
      g_ptr_array_insert (stack->lines, 0, g_strdup_printf ("%s, line %u in \"app.c\"", frame->function, frame->line));
    }
  if (stack->functions->len == 0)
    {
      g_ptr_array_add (stack->functions, (gpointer) "<No stack>");
      g_ptr_array_add (stack->lines, g_strdup ("<No stack>"));
    }
}

typedef void (*Rule) (Fixture *fixture, const Stack *stack);

static void
apply_rule (Fixture *fixture, Rule rule)
{
  StrataGrouping by_stack = { STRATA_ALL_KINDS, STRATA_FIELD_STACK, .n_keys = fixture->profile->stacks.len };
  g_autoptr (StrataTotals) totals = strata_totals_compute (fixture->query, &by_stack, NULL, NULL);

  g_hash_table_remove_all (fixture->expected);
  for (guint m = 0; m < G_N_ELEMENTS (metrics); m++)
    for (guint32 id = 0; id < totals->n_keys; id++)
      {
        gsize metric =
            strata_profile_find_metric (fixture->profile, metrics[m]) - strata_profile_get_metric (fixture->profile, 0);
        g_autoptr (GPtrArray) functions = g_ptr_array_new ();
        g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
        g_autoptr (GHashTable) counted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
        Stack stack = { functions, lines, metrics[m], totals->sums[metric][id], counted };

        read_stack (fixture->profile, id, &stack);
        if (stack.value != 0)
          rule (fixture, &stack);
      }
}

static char *
dup_path (const StrataTable *table, guint row)
{
  g_autofree char *name = strata_table_dup_name (table, row);
  g_autofree char *above =
      table->parents != NULL && table->parents[row] != STRATA_NONE ? dup_path (table, table->parents[row]) : NULL;

  return above != NULL ? g_strconcat (above, ";", name, NULL) : g_steal_pointer (&name);
}

static void
check_view (Fixture *fixture, const char *view, const char *const *selection, Rule rule)
{
  g_autoptr (StrataTable) table =
      strata_view_compute (strata_view_find (view, NULL), fixture->query, selection, NULL, NULL);

  apply_rule (fixture, rule);
  g_assert_cmpuint (g_hash_table_size (fixture->expected), >, 0);
  for (guint i = 0; i < table->columns->len; i++)
    for (guint row = 0; row < table->n_rows; row++)
      {
        const StrataColumn *column = g_ptr_array_index (table->columns, i);
        g_autofree char *path = dup_path (table, row);
        g_autofree char *cell = g_strconcat (column->id, " ", path, NULL);
        const gint64 *expected = g_hash_table_lookup (fixture->expected, cell);

        for (guint m = 0; m < G_N_ELEMENTS (metrics); m++)
          if (column->metric != NULL && g_str_equal (column->metric->id, metrics[m]))
            g_assert_cmpint (column->values[row], ==, expected != NULL ? *expected : 0);
        g_hash_table_remove (fixture->expected, cell);
      }
  g_assert_cmpuint (g_hash_table_size (fixture->expected), ==, 0);
}

static void
count_names (Fixture *fixture, const Stack *stack, const GPtrArray *names)
{
  count (fixture, stack, "e.", names->pdata[names->len - 1]);
  for (guint i = 0; i < names->len; i++)
    count (fixture, stack, "i.", names->pdata[i]);
}

static void
by_function (Fixture *fixture, const Stack *stack)
{
  count_names (fixture, stack, stack->functions);
}

static void
by_line (Fixture *fixture, const Stack *stack)
{
  count_names (fixture, stack, stack->lines);
}

static void
by_path (Fixture *fixture, const Stack *stack)
{
  g_autoptr (GString) path = g_string_new (NULL);

  for (guint i = 0; i < stack->functions->len; i++)
    {
      g_string_append_printf (path, "%s%s", i > 0 ? ";" : "", (char *) stack->functions->pdata[i]);
      count (fixture, stack, "i.", path->str);
    }
  count (fixture, stack, "e.", path->str);
}

static void
by_chain_of_callers (Fixture *fixture, const Stack *stack)
{
  for (guint start = 0; start < stack->functions->len; start++)
    {
      g_autoptr (GString) chain = g_string_new (NULL);

      for (guint up = 0; up <= start; up++)
        {
          g_string_append_printf (chain, "%s%s", up > 0 ? ";" : "", (char *) stack->functions->pdata[start - up]);
          count (fixture, stack, "i.", chain->str);
          if (start == stack->functions->len - 1)
            count (fixture, stack, "e.", chain->str);
        }
    }
}

static const char *const fragment[] = { "f1", "f2", NULL };

/* Where the innermost occurrence of the fragment starts, or 0. Every stack that has it starts with main. */
static guint
find_fragment (const GPtrArray *functions)
{
  guint found = 0;

  for (guint i = 1; i + 1 < functions->len; i++)
    if (g_str_equal (functions->pdata[i], fragment[0]) && g_str_equal (functions->pdata[i + 1], fragment[1]))
      found = i;
  return found;
}

static void
by_caller (Fixture *fixture, const Stack *stack)
{
  guint start = find_fragment (stack->functions);

  if (start > 0)
    count (fixture, stack, "", stack->functions->pdata[start - 1]);
}

static void
by_callee (Fixture *fixture, const Stack *stack)
{
  guint start = find_fragment (stack->functions);

  if (start > 0)
    count (fixture, stack, "", start + 2 < stack->functions->len ? stack->functions->pdata[start + 2] : "<Self>");
}

static void
test_views_equal_the_reference (Fixture *fixture, gconstpointer seed)
{
  check_view (fixture, "functions", NULL, by_function);
  check_view (fixture, "lines", NULL, by_line);
  check_view (fixture, "calltree", NULL, by_path);
  check_view (fixture, "bottom-up", NULL, by_chain_of_callers);
  check_view (fixture, "callers", fragment, by_caller);
  check_view (fixture, "callees", fragment, by_callee);
}

static const char *const complete_views[] = { "functions", "lines", "pcs", "objects", "flat", "bottom-up", "calltree" };

static void
test_rows_add_up (Fixture *fixture, gconstpointer seed)
{
  g_autoptr (StrataTable) threads = test_view_compute (fixture->query, "threads");
  gint64 total = test_table_get (threads, NULL, "totalcpu");

  for (guint i = 0; i < G_N_ELEMENTS (complete_views); i++)
    {
      g_autoptr (StrataTable) table = test_view_compute (fixture->query, complete_views[i]);
      const gint64 *self = strata_table_find_column_by_id (table, "e.totalcpu")->values;
      const gint64 *inclusive = strata_table_find_column_by_id (table, "i.totalcpu")->values;
      gint64 sum = 0;

      for (guint row = 0; row < table->n_rows; row++)
        {
          guint32 parent = table->parents != NULL ? table->parents[row] : STRATA_NONE;

          sum += parent == STRATA_NONE || g_str_equal (table->view->id, "calltree") ? self[row] : 0;
          g_assert_cmpint (self[row], <=, inclusive[row]);
          g_assert_cmpint (inclusive[row], <=, parent != STRATA_NONE ? inclusive[parent] : total);
        }
      g_assert_cmpint (sum, ==, total);
      g_assert_cmpint (inclusive[table->n_rows], ==, total);
    }
}

static void
test_a_rows_filter_keeps_its_inclusive_value (Fixture *fixture, gconstpointer seed)
{
  for (guint i = 0; i < G_N_ELEMENTS (complete_views); i++)
    {
      g_autoptr (StrataTable) table = test_view_compute (fixture->query, complete_views[i]);
      guint n_checked = 0;

      for (guint row = 0; row < table->n_rows; row += 1 + table->n_rows / 12)
        {
          g_autofree char *filter = strata_table_dup_filter (table, row);
          g_autoptr (StrataQuery) narrowed = strata_query_narrow (fixture->query, filter, NULL, NULL);
          g_autoptr (StrataTable) kept = filter != NULL ? test_view_compute (narrowed, "objects") : NULL;

          if (kept != NULL)
            g_assert_cmpint (test_table_get (kept, NULL, "i.sync"), ==,
                             strata_table_find_column_by_id (table, "i.sync")->values[row]);
          n_checked += kept != NULL;
        }
      g_assert_cmpuint (n_checked, >, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint seed = 1; seed <= 4; seed++)
    {
      g_autofree char *reference = g_strdup_printf ("/code/%u/views-equal-the-reference", seed);
      g_autofree char *sums = g_strdup_printf ("/code/%u/rows-add-up", seed);
      g_autofree char *filters = g_strdup_printf ("/code/%u/filter-keeps-inclusive-value", seed);

      g_test_add (reference, Fixture, GUINT_TO_POINTER (seed), set_up, test_views_equal_the_reference, tear_down);
      g_test_add (sums, Fixture, GUINT_TO_POINTER (seed), set_up, test_rows_add_up, tear_down);
      g_test_add (filters, Fixture, GUINT_TO_POINTER (seed), set_up, test_a_rows_filter_keeps_its_inclusive_value,
                  tear_down);
    }
  return g_test_run ();
}
