#include "analysis/filter/stacks.h"

void
filter_stacks_spread (const StrataPaths *paths, guint8 *marks)
{
  for (guint32 node = 1, n_nodes = strata_paths_get_n_nodes (paths); node < n_nodes; node++)
    marks[node] |= marks[strata_paths_get_parent (paths, node)];
}

/* Knuth, Morris and Pratt: how much of the fragment still matches when the symbol after @matched of it does not. */
static gint *
find_fallbacks (const guint64 *fragment, guint length)
{
  gint *fallbacks = g_new (gint, length + 1), border = -1;

  fallbacks[0] = -1;
  for (guint i = 0; i < length; i++)
    {
      while (border >= 0 && fragment[i] != fragment[border])
        border = fallbacks[border];
      border++;
      fallbacks[i + 1] = i + 1 < length && fragment[i + 1] == fragment[border] ? fallbacks[border] : border;
    }
  return fallbacks;
}

guint8 *
filter_stacks_find_fragment (const StrataPaths *paths, const guint64 *symbols, const guint64 *fragment, guint length,
                             FilterAnchors anchors)
{
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  g_autofree gint *fallbacks = find_fallbacks (fragment, length);
  g_autofree gint *matched = g_new0 (gint, n_nodes); /* -1 once a match from the root has failed */
  guint8 *marks = g_new0 (guint8, n_nodes);

  for (guint32 node = 1; node < n_nodes && length > 0; node++)
    {
      gint n = matched[strata_paths_get_parent (paths, node)];

      /* A loop or statement is part of the call above it. */
      if (strata_paths_get_scope (paths, node) <= STRATA_SCOPE_INLINED)
        {
          while (n >= 0 && (n == (gint) length || fragment[n] != symbols[node]))
            n = anchors & FILTER_FROM_ROOT ? -1 : fallbacks[n];
          n += n >= 0 || !(anchors & FILTER_FROM_ROOT);
        }
      matched[node] = n;
      marks[node] = n == (gint) length;
    }
  if (!(anchors & FILTER_TO_LEAF))
    filter_stacks_spread (paths, marks);
  return marks;
}

void
filter_emit_stack_test (FilterCompiler *compiler, const char *property, const guint8 *marks)
{
  guint32 n_stacks = compiler->profile->stacks.len;
  guint8 *table = g_new (guint8, n_stacks);

  for (guint32 stack = 0; stack < n_stacks; stack++)
    table[stack] = marks[strata_paths_get_node (compiler->paths, stack)];
  filter_emit_property (compiler, property);
  filter_emit_test (compiler, FILTER_STEP_TABLE, table, n_stacks);
}
