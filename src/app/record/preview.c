#include "app/record/preview.h"

#include "app/charts/chart-view.h"
#include "chart/catalog.h"
#include "model/follower.h"
#include "model/open-job.h"

#include <glib/gi18n.h>

#define HEIGHT 300
#define RETRY_MS 300

G_DECLARE_FINAL_TYPE (StrataPreview, strata_preview, STRATA, PREVIEW, AdwBin)

struct _StrataPreview
{
  AdwBin parent_instance;
  StrataViewSpec *spec;
  StrataJob *open_job;
  guint retry_source;
  StrataFollower *follower;
};

G_DEFINE_FINAL_TYPE (StrataPreview, strata_preview, ADW_TYPE_BIN)

static void
load_chart (StrataChartView *view, StrataViewState *state)
{
  StrataQuery *query = strata_view_state_get_query (state);

  strata_chart_view_load (view, &strata_timeline_chart,
                          &(StrataChartSource){ &query, 1, .lanes = strata_view_state_get_spec (state)->lanes });
}

static gboolean
open_recording (gpointer data)
{
  StrataPreview *self = data;

  self->retry_source = 0;
  strata_job_start (self->open_job, strata_open_request_new (self->spec, NULL));
  return G_SOURCE_REMOVE;
}

static void
on_opened (gpointer owner, gpointer request, const GError *error)
{
  StrataPreview *self = owner;

  if (request == NULL)
    {
      self->retry_source = g_timeout_add (RETRY_MS, open_recording, self);
      return;
    }

  g_autoptr (StrataViewState) state = strata_open_request_create_state (request);
  StrataChartView *view = strata_chart_view_new (STRATA_TYPE_CHART_VIEW, state, _ ("Timeline of states and events"));

  g_object_set (view, "can-target", FALSE, "focusable", FALSE, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (view));
  self->follower = strata_follower_new (state);
  g_signal_connect_object (state, "changed", G_CALLBACK (load_chart), view, G_CONNECT_SWAPPED);
  load_chart (view, state);
}

static void
strata_preview_dispose (GObject *object)
{
  StrataPreview *self = STRATA_PREVIEW (object);

  g_clear_handle_id (&self->retry_source, g_source_remove);
  g_clear_pointer (&self->open_job, strata_job_free);
  g_clear_pointer (&self->spec, strata_view_spec_free);
  g_clear_object (&self->follower);
  G_OBJECT_CLASS (strata_preview_parent_class)->dispose (object);
}

static void
strata_preview_class_init (StrataPreviewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = strata_preview_dispose;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
strata_preview_init (StrataPreview *self)
{
  self->open_job = strata_job_new (NULL, &strata_open_work, on_opened, self);
}

GtkWidget *
strata_preview_new (const char *path)
{
  StrataPreview *self = g_object_new (strata_preview_get_type (), "height-request", HEIGHT, "css-classes",
                                      (const char *[]){ "view", "frame", NULL }, NULL);

  self->spec = strata_view_spec_new ((const char *[]){ path, NULL });
  self->spec->lanes->fits_all = TRUE;
  self->retry_source = g_timeout_add (RETRY_MS, open_recording, self);
  return GTK_WIDGET (self);
}
