#include "model/open-job.h"

#include "model/document.h"
#include "model/saved-view.h"

struct _StrataOpening
{
  StrataViewSpec *spec;
  StrataProgress progress;
  GPtrArray *profiles;
  GPtrArray *queries;
  GError *complaint;
};

StrataOpening *
strata_opening_new (const StrataViewSpec *spec, GPtrArray *profiles)
{
  StrataOpening *self = g_atomic_rc_box_new0 (StrataOpening);

  self->spec = strata_view_spec_copy (spec);
  self->profiles = profiles != NULL ? g_ptr_array_ref (profiles) : NULL;
  return self;
}

StrataOpening *
strata_opening_ref (StrataOpening *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
opening_clear (gpointer data)
{
  StrataOpening *self = data;

  g_clear_pointer (&self->spec, strata_view_spec_free);
  g_clear_pointer (&self->queries, g_ptr_array_unref);
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_error (&self->complaint);
}

void
strata_opening_unref (StrataOpening *self)
{
  g_atomic_rc_box_release_full (self, opening_clear);
}

double
strata_opening_get_fraction (StrataOpening *self)
{
  return strata_progress_get_fraction (&self->progress);
}

static gpointer
open_view (gpointer data, GCancellable *cancellable, GError **error)
{
  StrataOpening *self = data;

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

  self->queries = strata_document_query (self->profiles, self->spec->filters, self->spec->settings, &self->complaint);
  if (self->queries == NULL)
    {
      strata_filters_unref (self->spec->filters);
      self->spec->filters = strata_filters_new ();
      self->queries = strata_document_query (self->profiles, self->spec->filters, self->spec->settings, error);
    }
  return self->queries != NULL ? strata_opening_ref (self) : NULL;
}

const StrataWork strata_open_work = { open_view, (GDestroyNotify) strata_opening_unref,
                                      (GDestroyNotify) strata_opening_unref };

StrataViewState *
strata_opening_create_state (StrataOpening *self)
{
  return strata_view_state_new (self->spec, self->profiles, self->queries);
}

const char *
strata_opening_get_complaint (StrataOpening *self)
{
  return self->complaint != NULL ? self->complaint->message : NULL;
}
