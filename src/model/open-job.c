#include "model/open-job.h"

#include "model/document.h"
#include "model/saved-view.h"

struct _StrataOpenRequest
{
  StrataViewSpec *spec;
  StrataProgress progress;
  GPtrArray *profiles;
  GPtrArray *queries;
  GError *filter_error;
  gboolean orders_by_age;
};

StrataOpenRequest *
strata_open_request_new (const StrataViewSpec *spec, GPtrArray *profiles)
{
  StrataOpenRequest *self = g_atomic_rc_box_new0 (StrataOpenRequest);

  self->spec = strata_view_spec_copy (spec);
  self->profiles = profiles != NULL ? g_ptr_array_ref (profiles) : NULL;
  return self;
}

StrataOpenRequest *
strata_open_request_ref (StrataOpenRequest *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
open_request_clear (gpointer data)
{
  StrataOpenRequest *self = data;

  g_clear_pointer (&self->spec, strata_view_spec_free);
  g_clear_pointer (&self->queries, g_ptr_array_unref);
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_error (&self->filter_error);
}

void
strata_open_request_unref (StrataOpenRequest *self)
{
  g_atomic_rc_box_release_full (self, open_request_clear);
}

double
strata_open_request_get_fraction (StrataOpenRequest *self)
{
  return strata_progress_get_fraction (&self->progress);
}

void
strata_open_request_order_by_age (StrataOpenRequest *self)
{
  self->orders_by_age = TRUE;
}

/* Dates are whole seconds. Within one second, two runs are from the same machine, whose clock then tells. */
static gboolean
is_older (const StrataProfile *profile, const StrataProfile *other)
{
  const StrataRun *a = strata_profile_get_run (profile, 0), *b = strata_profile_get_run (other, 0);

  if (a->started == 0 || b->started == 0)
    return FALSE;
  return a->started != b->started ? a->started < b->started : a->origin < b->origin;
}

static gpointer
open_view (gpointer data, GCancellable *cancellable, GError **error)
{
  StrataOpenRequest *self = data;

  if (self->spec->paths[1] == NULL && strata_is_saved_view (self->spec->paths[0]))
    {
      g_autoptr (StrataViewSpec) asked = self->spec;

      self->spec = strata_saved_view_load (asked->paths[0], error);
      if (self->spec == NULL)
        return NULL;
      self->spec->archive_only |= asked->archive_only;
    }
  if (self->profiles == NULL)
    self->profiles = strata_document_load (self->spec, &self->progress, cancellable, error);
  if (self->profiles == NULL)
    return NULL;
  if (self->orders_by_age && strata_view_spec_can_swap (self->spec)
      && is_older (self->profiles->pdata[1], self->profiles->pdata[0]))
    {
      strata_view_spec_swap (self->spec);
      g_ptr_array_add (self->profiles, g_ptr_array_steal_index (self->profiles, 0));
    }

  self->queries = strata_document_query (self->profiles, self->spec->filters, self->spec->settings, cancellable,
                                         &self->filter_error);
  if (self->queries == NULL)
    {
      strata_filters_unref (self->spec->filters);
      self->spec->filters = strata_filters_new ();
      self->queries =
          strata_document_query (self->profiles, self->spec->filters, self->spec->settings, cancellable, error);
    }
  return self->queries != NULL ? strata_open_request_ref (self) : NULL;
}

const StrataWork strata_open_work = { open_view, (GDestroyNotify) strata_open_request_unref,
                                      (GDestroyNotify) strata_open_request_unref };

StrataViewState *
strata_open_request_create_state (StrataOpenRequest *self)
{
  g_assert (self->queries != NULL);

  return strata_view_state_new (self->spec, self->profiles, self->queries);
}

const char *
strata_open_request_get_filter_error (StrataOpenRequest *self)
{
  return self->filter_error != NULL ? self->filter_error->message : NULL;
}
