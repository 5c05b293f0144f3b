#include "model/open-selection-job.h"

#include <glib/gi18n.h>

typedef struct
{
  StrataSelection *selection;
  StrataQuery *query;
  char *page;
  char *location; /* the result; NULL if the selection leads to no code */
} Search;

static gpointer
find_location (gpointer data, GCancellable *cancellable, GError **error)
{
  Search *search = data;

  search->location = strata_selection_dup_location (search->selection, search->query, cancellable, error);
  return search;
}

static void
search_free (gpointer data)
{
  Search *search = data;

  strata_selection_unref (search->selection);
  strata_query_unref (search->query);
  g_free (search->page);
  g_free (search->location);
  g_free (search);
}

static void
on_found (gpointer state, gpointer result, const GError *error)
{
  const Search *search = result;

  if (error != NULL)
    return;
  if (search->location != NULL)
    strata_view_state_navigate (state, search->page, (const char *[]){ search->location, NULL });
  else
    strata_view_state_show_message (state, _ ("The selection leads to no code."));
}

StrataJob *
strata_open_selection_job_new (StrataViewState *state)
{
  static const StrataWork work = { find_location, search_free };

  return strata_job_new (strata_view_state_get_jobs (state), &work, on_found, state);
}

void
strata_open_selection_job_start (StrataJob *job, StrataViewState *state, const char *page)
{
  Search search = { strata_selection_ref (strata_view_state_get_selection (state)),
                    strata_view_state_dup_selection_query (state), g_strdup (page) };

  strata_job_start (job, g_memdup2 (&search, sizeof search));
}
