#include "analysis/code/subject.h"

#include "base/sort.h"

#include <glib/gi18n-lib.h>

static void
pick_costliest (const StrataTreeSums *tree, gboolean prefer_lines, GArray *subject)
{
  guint n_functions = strata_paths_get_n_functions (tree->paths);
  g_autofree StrataSortEntry *costs = g_new0 (StrataSortEntry, n_functions);
  guint32 chosen = STRATA_NONE;

  /* Each entry's item is one of the function's nodes. Costs are negated, so that the largest come first. */
  for (guint32 position = 1; position < tree->n_positions; position++)
    {
      StrataSortEntry *cost = &costs[tree->positions[position].function];

      cost->key =
          (gint64) ((guint64) cost->key - strata_tree_sums_get (tree, tree->leading_slot, position, position + 1));
      cost->item = tree->positions[position].node;
    }
  strata_sort_entries (costs, n_functions);

  for (guint i = 0; i < n_functions; i++)
    {
      guint32 function = strata_paths_get_function (tree->paths, costs[i].item);
      const char *file;
      guint line;

      if (function == STRATA_NONE)
        continue;

      gboolean suits = !prefer_lines || strata_paths_get_line (tree->paths, costs[i].item, &file, &line);
      chosen = suits || chosen == STRATA_NONE ? function : chosen;
      if (suits)
        break;
    }
  if (chosen != STRATA_NONE)
    g_array_append_val (subject, chosen);
}

static gboolean
ends_with_candidates (const StrataTreeSums *tree, guint32 position, const GPtrArray *candidates)
{
  for (guint i = candidates->len; i > 0; i--, position = strata_tree_sums_get_caller (tree, position))
    if (!strata_functions_contain (g_ptr_array_index (candidates, i - 1), tree->positions[position].function))
      return FALSE;
  return TRUE;
}

static void
choose_among_namesakes (const StrataTreeSums *tree, const GPtrArray *candidates, GArray *subject)
{
  guint32 best = 0;
  gint64 most = G_MININT64;

  for (guint32 position = 1; position < tree->n_positions; position++)
    {
      gint64 cost = strata_tree_sums_get (tree, tree->leading_slot, position, tree->positions[position].end);

      if (cost > most && strata_tree_sums_is_call (tree, position) && ends_with_candidates (tree, position, candidates))
        {
          best = position;
          most = cost;
        }
    }

  g_array_set_size (subject, candidates->len);
  for (guint i = candidates->len; i > 0; i--, best = strata_tree_sums_get_caller (tree, best))
    g_array_index (subject, guint32, i - 1) =
        best != 0 ? tree->positions[best].function
                  : g_array_index ((GArray *) g_ptr_array_index (candidates, i - 1), guint32, 0);
}

static void
mention_namesakes (StrataCodeTableBuilder *builder, const GArray *namesakes, guint32 chosen)
{
  const guint most_listed = 8;
  g_autofree char *name = strata_paths_dup_unique_name (builder->paths, chosen);
  g_autoptr (GString) others = g_string_new (NULL);

  for (guint i = 0; i < MIN (namesakes->len, most_listed); i++)
    {
      guint32 function = g_array_index (namesakes, guint32, i);
      g_autofree char *other = strata_paths_dup_unique_name (builder->paths, function);

      if (function != chosen)
        g_string_append_printf (others, "%s“%s”", others->len > 0 ? ", " : "", other);
    }
  strata_warnings_add (builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "ambiguous-function",
                       _ ("Several functions have this name. This is “%s”; you can also select %s."), name,
                       others->str);
}

GArray *
strata_subject_resolve (StrataCodeTableBuilder *builder, const char *const *selection, gboolean prefer_lines,
                        guint *line, GError **error)
{
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  *line = 0;
  for (const char *const *name = selection; *name != NULL; name++)
    {
      GArray *namesakes = strata_paths_parse_location (builder->paths, *name, line);

      g_ptr_array_add (candidates, namesakes);
      if (namesakes->len == 0)
        {
          g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                       _ ("No recorded stack has a function “%s”. The Functions view lists those there are."), *name);
          return NULL;
        }
    }

  GArray *subject = g_array_new (FALSE, FALSE, sizeof (guint32));
  if (candidates->len > 0)
    choose_among_namesakes (builder->tree, candidates, subject);
  else
    pick_costliest (builder->tree, prefer_lines, subject);
  if (candidates->len == 1 && ((GArray *) g_ptr_array_index (candidates, 0))->len > 1)
    mention_namesakes (builder, g_ptr_array_index (candidates, 0), g_array_index (subject, guint32, 0));

  g_strfreev (builder->data->subject);
  builder->data->subject = g_new0 (char *, subject->len + 1);
  for (guint i = 0; i < subject->len; i++)
    builder->data->subject[i] = strata_paths_dup_unique_name (builder->paths, g_array_index (subject, guint32, i));
  return subject;
}
