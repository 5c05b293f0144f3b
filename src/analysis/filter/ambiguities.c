#include "analysis/filter/ambiguities.h"

#include <glib/gi18n-lib.h>

GArray *
filter_edits_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (FilterEdit));
}

static void
edit (GArray *edits, const char *start, const char *end, const char *text)
{
  g_array_append_vals (edits, &(FilterEdit){ start, end, text }, 1);
}

static void
enclose (GArray *edits, const FilterNode *first, const FilterNode *last)
{
  edit (edits, first->start, first->start, "(");
  g_array_append_vals (edits, &(FilterEdit){ last->end, last->end, ")", first->start }, 1);
}

/* At one position, insertions come before removals. */
static int
compare_edits (gconstpointer a, gconstpointer b)
{
  const FilterEdit *first = a, *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;
  return (first->end > second->end) - (first->end < second->end);
}

char *
filter_apply_edits (const char *start, const char *end, GArray *edits)
{
  GString *text = g_string_new (NULL);
  const char *removed_from = NULL;

  g_array_sort (edits, compare_edits);
  for (guint i = 0; i < edits->len; i++)
    {
      const FilterEdit *next = &g_array_index (edits, FilterEdit, i);

      /* Skips an edit of text that has been removed. */
      if (next->start < start
          || (next->start == start && removed_from != NULL && next->partner != NULL && next->partner > removed_from))
        continue;
      g_string_append (g_string_append_len (text, start, next->start - start), next->text);
      removed_from = next->end > next->start ? next->start : next->start == start ? removed_from : NULL;
      start = next->end;
    }
  return g_string_free (g_string_append_len (text, start, end - start), FALSE);
}

static const FilterNode *
last_child (const FilterNode *node)
{
  return filter_node_child (node, node->children->len - 1);
}

static void
report_ambiguity (FilterSource *source, const FilterNode *node, GArray *as_gprofng, GArray *as_c)
{
  if (as_gprofng->len == 0 || source->error != NULL)
    return;
  if (source->edits != NULL)
    g_array_append_vals (source->edits, as_gprofng->data, as_gprofng->len);
  if (source->edits != NULL && source->caution != NULL)
    return;

  const char *start = filter_node_child (node, 0)->start, *end = last_child (node)->end;
  g_autofree char *first = filter_apply_edits (start, end, as_gprofng), *second = filter_apply_edits (start, end, as_c);
  if (source->edits != NULL)
    filter_source_caution (source, _ ("As in gprofng, this is read as “%s”. C would read “%s”."), first, second);
  else
    filter_source_fail (source, start,
                        _ ("This can be read in two ways: gprofng reads “%s”, and C reads “%s”. Write the one that "
                           "you mean."),
                        first, second);
}

static guint
get_rank (const FilterNode *chain, guint operand)
{
  return filter_operators[filter_node_child (chain, operand)->op].rank_in_c;
}

/* gprofng goes from left to right, and so does C until an operator binds more tightly than the one before. */
void
filter_check_precedence (FilterSource *source, const FilterNode *chain)
{
  g_autoptr (GArray) as_gprofng = filter_edits_new (), as_c = filter_edits_new ();

  for (guint i = 2; i < chain->children->len; i++)
    if (get_rank (chain, i) > get_rank (chain, i - 1))
      enclose (as_gprofng, filter_node_child (chain, 0), filter_node_child (chain, i - 1));
  /* In C an operator's right side goes on for as long as the later operators bind more tightly. */
  for (guint i = 1, last; i < chain->children->len; i++)
    {
      for (last = i; last + 1 < chain->children->len && get_rank (chain, last + 1) > get_rank (chain, i);)
        last++;
      if (last > i)
        enclose (as_c, filter_node_child (chain, i), filter_node_child (chain, last));
    }
  report_ambiguity (source, chain, as_gprofng, as_c);
}

static gboolean
lacks_parentheses (const FilterNode *node, FilterNodeType type)
{
  return node->type == type && node->start == filter_node_child (node, 0)->start;
}

static gboolean
joins_tests (const FilterNode *node)
{
  for (guint i = 1; lacks_parentheses (node, FILTER_NODE_CHAIN) && i < node->children->len; i++)
    if (filter_node_child (node, i)->op == FILTER_AND || filter_node_child (node, i)->op == FILTER_OR)
      return TRUE;
  return FALSE;
}

/* gprofng binds IN less tightly than “&&”, whereas C binds all its comparisons more tightly. */
void
filter_check_membership (FilterSource *source, const FilterNode *test)
{
  const FilterNode *left = filter_node_child (test, 0), *right = filter_node_child (test, 1);
  const FilterNode *first = lacks_parentheses (left, FILTER_NODE_LIST) ? filter_node_child (left, 0) : left;
  const FilterNode *last = lacks_parentheses (right, FILTER_NODE_LIST) ? last_child (right) : right;
  g_autoptr (GArray) as_gprofng = filter_edits_new (), as_c = filter_edits_new ();

  if (joins_tests (first))
    enclose (as_gprofng, first, first);
  if (joins_tests (last))
    enclose (as_gprofng, last, last);
  enclose (as_c, joins_tests (first) ? last_child (first) : first,
           joins_tests (last) ? filter_node_child (last, 0) : last);
  report_ambiguity (source, test, as_gprofng, as_c);
}

/* gprofng takes the first value, and C's comma the last. */
gboolean
filter_check_list_as_value (FilterSource *source, const FilterNode *list)
{
  g_autoptr (GArray) as_gprofng = filter_edits_new (), as_c = filter_edits_new ();

  edit (as_gprofng, filter_node_child (list, 0)->end, last_child (list)->end, "");
  edit (as_c, filter_node_child (list, 0)->start, last_child (list)->start, "");
  report_ambiguity (source, list, as_gprofng, as_c);
  return source->error == NULL;
}
