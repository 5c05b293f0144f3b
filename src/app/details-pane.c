#include "app/details-pane.h"

#include "app/details-section.h"
#include "model/arrangement.h"
#include "profile/text.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _StrataDetailsPane
{
  GtkBox parent_instance;
  StrataViewState *state;
  StrataJob *job;
  gboolean stale;

  GtkLabel *title;
  GtkLabel *hint;
  GtkWidget *buttons;
  GtkWidget *close;
  AdwBin *slot;
};

G_DEFINE_FINAL_TYPE (StrataDetailsPane, strata_details_pane, GTK_TYPE_BOX)

typedef struct
{
  StrataQuery *query;
  StrataSelection *selection; /* may be NULL */
  GPtrArray *details;
  GPtrArray *orders;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  strata_query_unref (request->query);
  g_clear_pointer (&request->selection, strata_selection_unref);
  g_clear_pointer (&request->details, g_ptr_array_unref);
  g_ptr_array_unref (request->orders);
  g_free (request);
}

static gpointer
compute_details (gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  request->details = request->selection != NULL
                         ? strata_selection_compute_details (request->selection, request->query, cancellable, error)
                         : strata_details_compute (request->query, cancellable, error);
  for (guint i = 0; request->details != NULL && i < request->details->len; i++)
    {
      const StrataDetail *detail = request->details->pdata[i];
      StrataOrderSpec spec = detail->is_histogram ? (StrataOrderSpec){ 0 } : strata_order_spec_for (detail->table);
      StrataOrder *order = strata_order_compute (detail->table, &spec, cancellable, error);

      if (order == NULL)
        return NULL;
      strata_order_read_ahead (order, cancellable);
      g_ptr_array_add (request->orders, order);
    }
  return request->details != NULL ? request : NULL;
}

static void
on_details_computed (gpointer owner, gpointer result, const GError *error)
{
  StrataDetailsPane *self = owner;
  Request *request = result;
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 14);

  for (guint i = 0; request != NULL && i < request->details->len; i++)
    gtk_box_append (GTK_BOX (box),
                    strata_details_section_new (self->state, request->details->pdata[i], request->orders->pdata[i]));
  if (request == NULL || request->details->len == 0)
    {
      const char *text = error != NULL ? error->message : _ ("No events here pass the filter.");

      gtk_box_append (GTK_BOX (box),
                      g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "margin-top", 24, NULL));
      gtk_widget_add_css_class (box, "dim-label");
    }
  adw_bin_set_child (self->slot, box);
  gtk_widget_remove_css_class (GTK_WIDGET (self->slot), "outdated");
}

static void
refresh_if_stale (StrataDetailsPane *self)
{
  if (!self->stale || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  StrataSelection *selection = strata_view_state_get_selection (self->state);
  gboolean is_filtered = !strata_filters_is_empty (strata_view_state_get_filters (self->state));
  const char *whole = is_filtered ? _ ("Filtered Events") : _ ("Whole Run");
  g_autofree char *title = strata_text_one_line (selection != NULL ? selection->title : whole);
  Request request = { strata_query_ref (strata_view_state_get_query (self->state)),
                      selection != NULL ? strata_selection_ref (selection) : NULL, NULL,
                      g_ptr_array_new_with_free_func ((GDestroyNotify) strata_order_unref) };

  self->stale = FALSE;
  g_object_set (self->title, "label", title, "tooltip-text", title, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->hint), selection == NULL);
  gtk_widget_set_visible (self->buttons, selection != NULL);
  gtk_widget_set_visible (self->close, selection != NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->slot), "outdated");
  strata_job_start_last (self->job, g_memdup2 (&request, sizeof request));
}

static void
invalidate (StrataDetailsPane *self)
{
  self->stale = TRUE;
  refresh_if_stale (self);
}

static void
strata_details_pane_dispose (GObject *object)
{
  StrataDetailsPane *self = STRATA_DETAILS_PANE (object);

  g_clear_pointer (&self->job, strata_job_free);
  G_OBJECT_CLASS (strata_details_pane_parent_class)->dispose (object);
  g_clear_object (&self->state);
}

static void
strata_details_pane_class_init (StrataDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_details_pane_dispose;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/details-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataDetailsPane, title);
  gtk_widget_class_bind_template_child (widget_class, StrataDetailsPane, hint);
  gtk_widget_class_bind_template_child (widget_class, StrataDetailsPane, buttons);
  gtk_widget_class_bind_template_child (widget_class, StrataDetailsPane, close);
  gtk_widget_class_bind_template_child (widget_class, StrataDetailsPane, slot);
}

static void
strata_details_pane_init (StrataDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_after (self, "map", G_CALLBACK (refresh_if_stale), NULL);
  self->stale = TRUE;
}

GtkWidget *
strata_details_pane_new (StrataViewState *state)
{
  static const StrataWork work = { compute_details, request_free };
  StrataDetailsPane *self = g_object_new (STRATA_TYPE_DETAILS_PANE, NULL);

  self->state = g_object_ref (state);
  self->job = strata_job_new (strata_view_state_get_jobs (state), &work, on_details_computed, self);
  g_signal_connect_object (state, "changed", G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "selection-changed", G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
