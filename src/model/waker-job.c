#include "model/waker-job.h"

#include "analysis/query/record-filters.h"
#include "analysis/query/scan.h"

#include <glib/gi18n.h>

typedef struct
{
  StrataProfile *profile;
  const StrataWait *wait;
  StrataSelection *found;
} Search;

static void
take_first (StrataBatch *batch, gpointer data)
{
  Search *self = data;
  const gint64 *ends = strata_batch_get_field (batch, STRATA_FIELD_TIME);

  for (guint i = 0; i < batch->n_events && self->found == NULL; i++)
    if (ends[i] >= self->wait->woken)
      self->found = strata_selection_new_event (self->profile, batch->events,
                                                STRATA_EVENT_ID (batch->chunk_index, batch->rows[i]));
}

static gpointer
find_span (gpointer data, GCancellable *cancellable, GError **error)
{
  Search *self = data;
  g_autofree char *filter = strata_thread_dup_filter (self->profile, self->wait->waker);
  g_autoptr (StrataQuery) query = strata_query_new (
      self->profile, filter, (StrataRange){ self->wait->woken - 1, self->wait->woken + 1 }, NULL, cancellable, error);

  return query != NULL
                 && strata_scan_in_order (
                     query, strata_query_get_events (query, STRATA_KIND_CLOCK, STRATA_FIELD_BIT (STRATA_FIELD_TIME)),
                     take_first, self, cancellable, error)
             ? self
             : NULL;
}

static void
search_free (gpointer data)
{
  Search *self = data;

  g_clear_pointer (&self->found, strata_selection_unref);
  strata_profile_unref (self->profile);
  g_free (self);
}

static void
on_found (gpointer state, gpointer result, const GError *error)
{
  Search *search = result;

  if (error != NULL)
    return;
  if (search->found == NULL)
    {
      strata_view_state_show_message (state, _ ("Nothing was recorded of the waker at that moment."));
      return;
    }
  strata_view_state_navigate (state, "timeline", NULL);
  strata_view_state_select (state, g_steal_pointer (&search->found));
}

StrataJob *
strata_waker_job_new (StrataViewState *state)
{
  static const StrataWork work = { find_span, search_free };

  return strata_job_new (strata_view_state_get_jobs (state), &work, on_found, state);
}

gboolean
strata_waker_job_can_start (StrataViewState *state)
{
  const StrataSelection *selection = strata_view_state_get_selection (state);

  return selection != NULL && selection->wait != NULL && selection->wait->waker != STRATA_NONE;
}

void
strata_waker_job_start (StrataJob *job, StrataViewState *state)
{
  Search search = { strata_profile_ref (strata_view_state_get_profile (state)),
                    strata_view_state_get_selection (state)->wait };

  strata_job_start (job, g_memdup2 (&search, sizeof search));
}
