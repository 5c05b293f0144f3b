#include "app/details-pane.h"

#include "app/details-section.h"
#include "app/widgets.h"
#include "base/text.h"
#include "model/read-ahead.h"

#include <glib/gi18n.h>

/* Making and laying out all the sections at once would hold up the window, so they are replaced over a few frames. */
#define ROWS_PER_FRAME 24
#define FRAME_MS 17

struct _StrataDetailsPane
{
  GtkBox parent_instance;
  StrataViewState *state;
  StrataJob *job;
  gboolean stale;

  GPtrArray *details; /* while its sections are being made */
  GPtrArray *orders;
  guint n_made;
  GtkWidget *next_outdated;
  guint make_source;

  GtkLabel *title;
  GtkLabel *hint;
  GtkWidget *buttons;
  GtkWidget *wait_buttons;
  GtkWidget *close;
  GtkBox *sections;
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
remove_next_outdated (StrataDetailsPane *self)
{
  GtkWidget *section = self->next_outdated;

  self->next_outdated = gtk_widget_get_next_sibling (section);
  gtk_box_remove (self->sections, section);
}

static void
replace_next_outdated (StrataDetailsPane *self, GtkWidget *section)
{
  gtk_widget_insert_before (section, GTK_WIDGET (self->sections), self->next_outdated);
  if (self->next_outdated != NULL)
    remove_next_outdated (self);
}

static void
stop_making_sections (StrataDetailsPane *self)
{
  g_clear_handle_id (&self->make_source, g_source_remove);
  g_clear_pointer (&self->details, g_ptr_array_unref);
  g_clear_pointer (&self->orders, g_ptr_array_unref);
}

static void
finish_sections (StrataDetailsPane *self)
{
  while (self->next_outdated != NULL)
    remove_next_outdated (self);
  stop_making_sections (self);
}

static gboolean
make_sections (gpointer data)
{
  StrataDetailsPane *self = data;

  for (guint cost = 0; self->n_made < self->details->len; self->n_made++)
    {
      const StrataDetail *detail = self->details->pdata[self->n_made];
      gboolean is_first = cost == 0;

      cost += strata_details_section_estimate_cost (detail);
      if (cost > ROWS_PER_FRAME && !is_first)
        return G_SOURCE_CONTINUE;
      replace_next_outdated (self, strata_details_section_new (self->state, detail, self->orders->pdata[self->n_made]));
    }
  finish_sections (self);
  return G_SOURCE_REMOVE;
}

static void
on_details_computed (gpointer owner, gpointer result, const GError *error)
{
  StrataDetailsPane *self = owner;
  Request *request = result;

  self->next_outdated = gtk_widget_get_first_child (GTK_WIDGET (self->sections));
  if (request == NULL || request->details->len == 0)
    {
      const char *text = error != NULL ? error->message : _ ("No events here pass the filter.");
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "margin-top", 24, NULL);

      gtk_widget_add_css_class (label, "dim-label");
      replace_next_outdated (self, label);
      finish_sections (self);
      return;
    }
  self->details = g_ptr_array_ref (request->details);
  self->orders = g_ptr_array_ref (request->orders);
  self->n_made = 0;
  if (make_sections (self) == G_SOURCE_CONTINUE)
    self->make_source = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, FRAME_MS, make_sections, self, NULL);
}

static void
mark_sections_outdated (StrataDetailsPane *self)
{
  stop_making_sections (self);
  for (GtkWidget *section = gtk_widget_get_first_child (GTK_WIDGET (self->sections)); section != NULL;
       section = gtk_widget_get_next_sibling (section))
    gtk_widget_add_css_class (section, "outdated");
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
  Request request = { strata_view_state_dup_selection_query (self->state),
                      selection != NULL ? strata_selection_ref (selection) : NULL, NULL,
                      g_ptr_array_new_with_free_func ((GDestroyNotify) strata_order_unref) };

  g_autofree char *range = request.query != strata_view_state_get_query (self->state)
                               ? strata_range_describe (strata_query_get_range (request.query))
                               : NULL;
  g_autofree char *within = range != NULL ? g_strdup_printf (_ ("Within %s"), range) : NULL;

  self->stale = FALSE;
  gtk_label_set_text (self->hint, within != NULL ? within : _ ("Select a row or an event to see its details"));
  gtk_widget_set_visible (self->wait_buttons,
                          selection != NULL && strata_profile_has_wakers (strata_view_state_get_profile (self->state)));
  gtk_label_set_text (self->title, title);
  gtk_widget_set_visible (GTK_WIDGET (self->hint), selection == NULL || within != NULL);
  gtk_widget_set_visible (self->buttons, selection != NULL);
  gtk_widget_set_visible (self->close, selection != NULL);
  mark_sections_outdated (self);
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
  stop_making_sections (self);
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
  gtk_widget_class_bind_template_child (widget_class, StrataDetailsPane, wait_buttons);
  gtk_widget_class_bind_template_child (widget_class, StrataDetailsPane, close);
  gtk_widget_class_bind_template_child (widget_class, StrataDetailsPane, sections);
}

static void
strata_details_pane_init (StrataDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  strata_label_add_full_text_tooltip (self->title);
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
