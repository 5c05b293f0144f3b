#include "analysis/filter/run-numbers.h"

#include "analysis/filter/ambiguities.h"
#include "analysis/filter/parser.h"
#include "analysis/filter/stacks.h"

/* What has been found in one test. */
typedef struct
{
  StrataRankNumbers ranks;
  const char *name;     /* of a property whose numbers belong to one run */
  const char *address;  /* of an address property, for which only 0 means the same in every run */
  const char *labelled; /* THREAD or PROCESS */
  gboolean has_number;
  gboolean has_nonzero;
  gboolean has_label; /* a string such as 'writer (4713)' */
} Test;

static gboolean
ends_with_id (const char *text)
{
  const char *open = strrchr (text, '(');
  gsize n_digits = open != NULL ? strspn (open + 1, "0123456789") : 0;

  return n_digits > 0 && g_str_equal (open + 1 + n_digits, ")");
}

static gboolean
is_rank (const Test *test, const FilterNode *name)
{
  return test->ranks == STRATA_RANKS_ARE_PIDS
         || (test->ranks == STRATA_RANKS_BESIDE_PIDS && filter_node_is (name, FILTER_NODE_NAME, "RANK"));
}

static void
note_name (Test *test, const FilterNode *node)
{
  const FilterProperty *property = filter_property_find (node->text);
  FilterPropertyFlags flags = property != NULL ? property->flags : 0;

  if (filter_node_is (node, FILTER_NODE_NAME, "THREAD") || filter_node_is (node, FILTER_NODE_NAME, "WAKER")
      || filter_node_is (node, FILTER_NODE_NAME, "PROCESS"))
    test->labelled = node->text;
  else if (flags & FILTER_ADDRESS)
    test->address = node->text;
  else if (((flags & FILTER_OF_RUN) && !((flags & FILTER_PID) && is_rank (test, node)))
           || (filter_is_stack (node) && !filter_is_stack_of_lines (node)))
    test->name = node->text;
}

static gboolean
joins_tests (const FilterNode *node)
{
  FilterOperator op =
      node->type == FILTER_NODE_CHAIN ? filter_node_child (node, node->children->len - 1)->op : FILTER_N_OPERATORS;

  return op == FILTER_AND || op == FILTER_OR || (node->type == FILTER_NODE_UNARY && *node->text == '!');
}

static const char *find_in_tests (const FilterNode *node, StrataRankNumbers ranks);

/* Adds what @node has to @test. Returns the name that a nested test was found to have, or NULL. */
static const char *
read_test (Test *test, const FilterNode *node)
{
  const char *found = NULL;

  test->has_number |= node->type == FILTER_NODE_NUMBER;
  test->has_nonzero |= node->type == FILTER_NODE_NUMBER && node->number != 0;
  test->has_label |= node->type == FILTER_NODE_STRING && ends_with_id (node->text);
  if (node->type == FILTER_NODE_NAME)
    note_name (test, node);
  /* The other calls take names, lines and times. */
  if (node->type == FILTER_NODE_CALL)
    return filter_node_is (node, FILTER_NODE_CALL, "IN_FRAME") || filter_node_is (node, FILTER_NODE_CALL, "PATH_TO")
               ? node->text
               : NULL;
  for (guint i = 0; i < node->children->len && found == NULL; i++)
    {
      const FilterNode *child = filter_node_child (node, i);

      found = joins_tests (node) || (node->type == FILTER_NODE_CHOICE && i == 0) ? find_in_tests (child, test->ranks)
                                                                                 : read_test (test, child);
    }
  return found;
}

static const char *
find_in_tests (const FilterNode *node, StrataRankNumbers ranks)
{
  Test test = { ranks };
  const char *inner = read_test (&test, node);

  if (inner != NULL)
    return inner;
  if (test.name != NULL && test.has_number)
    return test.name;
  if (test.address != NULL && test.has_nonzero)
    return test.address;
  return test.has_label ? test.labelled : NULL;
}

char *
strata_filter_find_run_number (const char *expression, StrataRankNumbers ranks)
{
  g_auto (FilterSource) source = { expression, filter_edits_new () };
  g_autoptr (FilterNode) root = filter_parse (&source);

  return root != NULL ? g_strdup (find_in_tests (root, ranks)) : NULL;
}
