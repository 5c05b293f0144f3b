#include "analysis/grouping/start-functions.h"

#include "analysis/grouping/grouping.h"
#include "analysis/query/call-sites.h"

/* In place of a node, for a stack whose outer part is missing or tells nothing. */
#define CUT_SHORT (STRATA_NONE - 1)

typedef struct
{
  StrataSites sites;
  guint32 *outermost;                  /* for each node, the outermost of the user's above it, or STRATA_NONE */
  guint32 *starts[STRATA_MAX_WORKERS]; /* for each thread, the least such node */
} Search;

/* What the dynamic loader calls is a library's constructor or destructor. */
static gboolean
is_in_loader (const StrataSites *sites, guint32 node)
{
  guint32 object = strata_paths_get_function_object (sites->paths, strata_paths_get_function (sites->paths, node));

  return object != STRATA_NONE
         && g_str_has_prefix (strata_profile_get_object (sites->profile, object)->name, "ld-linux");
}

static guint32 *
find_outermost (const StrataSites *sites)
{
  guint32 n_nodes = strata_paths_get_n_nodes (sites->paths);
  guint32 *outermost = g_new (guint32, n_nodes + 1);

  outermost[STRATA_ROOT_NODE] = STRATA_NONE;
  for (guint32 node = 1; node < n_nodes; node++)
    {
      outermost[node] = outermost[strata_paths_get_parent (sites->paths, node)];
      if (outermost[node] != STRATA_NONE)
        continue;

      const char *name = strata_sites_get_function (sites, node);
      if (g_str_has_prefix (name, "<partial") || g_str_has_prefix (name, "<Truncated") || is_in_loader (sites, node))
        outermost[node] = CUT_SHORT;
      else if (strata_sites_is_users (sites, node) && !g_str_equal (name, "_start") && *name != '<')
        outermost[node] = node;
    }
  return outermost;
}

static void
note_starts (StrataBatch *batch, gpointer data)
{
  Search *search = data;
  guint32 *starts = search->starts[batch->worker];
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);

  for (guint i = 0; i < batch->n_events; i++)
    if (starts[threads[i]] == STRATA_NONE || i == 0 || stacks[i] != stacks[i - 1])
      starts[threads[i]] =
          MIN (starts[threads[i]], search->outermost[strata_paths_get_node (search->sites.paths, stacks[i])]);
}

static gpointer
list_start_functions (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  g_autoptr (StrataQuery) query = strata_query_new (profile, NULL, STRATA_ALL_TIME, NULL, NULL, NULL);

  if (strata_query_load_paths (query, cancellable, NULL) == NULL)
    return NULL;

  guint n_threads = profile->threads->len;
  g_autofree guint32 *starts = g_new (guint32, (gsize) STRATA_MAX_WORKERS * n_threads + 1);
  Search search = { strata_sites_for (query, STRATA_ALL_KINDS) };
  g_autoptr (GPtrArray) names = g_ptr_array_new_full (n_threads + 1, g_free);

  search.outermost = find_outermost (&search.sites);
  memset (starts, 0xff, sizeof *starts * STRATA_MAX_WORKERS * n_threads);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    search.starts[worker] = starts + (gsize) worker * n_threads;
  for (guint kind = 0; kind < STRATA_N_KINDS && !strata_profile_has_costly_threads (profile); kind++)
    strata_scan (query, strata_query_get_events (query, kind, STRATA_FIELD_BIT (STRATA_FIELD_THREAD)), NULL,
                 note_starts, &search, cancellable, NULL);

  for (guint thread = 0; thread < n_threads; thread++)
    {
      guint32 node = STRATA_NONE;

      for (guint worker = 0;
           worker < STRATA_MAX_WORKERS && !strata_profile_get_process_of_thread (profile, thread)->lacks_callers;
           worker++)
        node = MIN (node, search.starts[worker][thread]);
      /* The name is copied, because the paths that own it may be freed before the profile. */
      g_ptr_array_add (names, node < CUT_SHORT ? g_strdup (strata_sites_get_function (&search.sites, node)) : NULL);
    }
  g_free (search.outermost);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&names);
}

const char *const *
strata_get_start_functions (StrataProfile *profile, GCancellable *cancellable, GError **error)
{
  const GPtrArray *names = strata_profile_get_derived (profile, "start-functions", list_start_functions, NULL,
                                                       (GDestroyNotify) g_ptr_array_unref, cancellable, error);

  return names != NULL ? (const char *const *) names->pdata : NULL;
}
