#include "app/code/listing-view.h"

#include "app/code/gutter.h"
#include "app/code/listing-text.h"

struct _StrataListingView
{
  GtkBox parent_instance;
  GtkBox *titles;
  GtkSourceView *view;
  GtkSourceBuffer *buffer;
  GtkSourceSearchContext *search;
  StrataAnnotations *annotations;
  guint row;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (StrataListingView, strata_listing_view, GTK_TYPE_BOX)

static guint row_changed_signal;
static guint row_activated_signal;

static GtkTextIter
get_cursor (StrataListingView *self)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  return cursor;
}

static void
on_cursor_moved (StrataListingView *self)
{
  GtkTextIter cursor = get_cursor (self);
  guint before = self->row;

  self->row = gtk_text_iter_get_line (&cursor);
  if (self->row != before && !self->updating)
    g_signal_emit (self, row_changed_signal, 0);
}

static void
scroll_to_cursor (StrataListingView *self)
{
  gtk_text_view_scroll_to_mark (GTK_TEXT_VIEW (self->view), gtk_text_buffer_get_insert (GTK_TEXT_BUFFER (self->buffer)),
                                0, TRUE, 1, 0.4);
}

static void
place_cursor (StrataListingView *self, guint row)
{
  GtkTextIter iter;

  self->updating = TRUE;
  gtk_text_buffer_get_iter_at_line (GTK_TEXT_BUFFER (self->buffer), &iter, (int) row);
  gtk_text_buffer_place_cursor (GTK_TEXT_BUFFER (self->buffer), &iter);
  self->updating = FALSE;
  self->row = row;
  scroll_to_cursor (self);
}

void
strata_listing_view_go_to (StrataListingView *self, guint row)
{
  place_cursor (self, row);
  g_signal_emit (self, row_changed_signal, 0);
}

static void
go_to_match (StrataListingView *self, gboolean backward, gboolean skip_current)
{
  GtkTextIter start, end, match_start, match_end;

  gtk_text_buffer_get_selection_bounds (GTK_TEXT_BUFFER (self->buffer), &start, &end);
  if (backward ? gtk_source_search_context_backward (self->search, &start, &match_start, &match_end, NULL)
               : gtk_source_search_context_forward (self->search, skip_current ? &end : &start, &match_start,
                                                    &match_end, NULL))
    {
      gtk_text_buffer_select_range (GTK_TEXT_BUFFER (self->buffer), &match_start, &match_end);
      scroll_to_cursor (self);
    }
}

void
strata_listing_view_search (StrataListingView *self, const char *text)
{
  gtk_source_search_settings_set_search_text (gtk_source_search_context_get_settings (self->search), text);
  go_to_match (self, FALSE, FALSE);
}

static void
step_through_matches (GtkWidget *widget, const char *action, GVariant *parameter)
{
  go_to_match (STRATA_LISTING_VIEW (widget), g_str_equal (action, "listing.previous-match"), TRUE);
}

static void
activate_row (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_signal_emit (widget, row_activated_signal, 0);
}

static void
on_pressed (StrataListingView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkTextIter iter;
  int buffer_y;

  gtk_text_view_window_to_buffer_coords (GTK_TEXT_VIEW (self->view), GTK_TEXT_WINDOW_WIDGET, 0, (int) y, NULL,
                                         &buffer_y);
  gtk_text_view_get_line_at_y (GTK_TEXT_VIEW (self->view), &iter, buffer_y, NULL);
  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) != GDK_BUTTON_PRIMARY)
    n_presses = 1;
  /* GTK does not move the cursor for a click in the gutter, or for one that opens the menu. */
  if (!gtk_text_buffer_get_has_selection (GTK_TEXT_BUFFER (self->buffer))
      && gtk_text_iter_get_line (&iter) != (int) self->row
      && !(gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)) & GDK_SHIFT_MASK))
    gtk_text_buffer_place_cursor (GTK_TEXT_BUFFER (self->buffer), &iter);
  else if (n_presses == 1)
    g_signal_emit (self, row_changed_signal, 0);
  if (n_presses == 2)
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      g_signal_emit (self, row_activated_signal, 0);
    }
}

void
strata_listing_view_set_annotations (StrataListingView *self, StrataAnnotations *annotations, gboolean refocus)
{
  strata_gutter_fill (self->view, self->titles, annotations);
  g_clear_pointer (&self->annotations, strata_annotations_free);
  self->annotations = annotations;

  self->updating = TRUE;
  refocus |= strata_listing_text_fill (self->buffer, annotations);
  self->updating = FALSE;
  if (refocus)
    place_cursor (self, annotations->listing->focus);
}

const StrataAnnotations *
strata_listing_view_get_annotations (StrataListingView *self)
{
  return self->annotations;
}

guint
strata_listing_view_get_row (StrataListingView *self)
{
  return self->row;
}

static gboolean
find_languages (gpointer data)
{
  gtk_source_language_manager_get_language_ids (gtk_source_language_manager_get_default ());
  return G_SOURCE_REMOVE;
}

static gboolean
make_class (gpointer data)
{
  g_type_class_ref (STRATA_TYPE_LISTING_VIEW);
  g_idle_add_full (G_PRIORITY_LOW, find_languages, NULL, NULL);
  return G_SOURCE_REMOVE;
}

void
strata_listing_view_preload (void)
{
  g_idle_add_full (G_PRIORITY_LOW, make_class, NULL, NULL);
}

static gboolean
strata_listing_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (STRATA_LISTING_VIEW (widget)->view));
}

static void
strata_listing_view_dispose (GObject *object)
{
  StrataListingView *self = STRATA_LISTING_VIEW (object);

  if (self->annotations != NULL)
    strata_gutter_fill (self->view, self->titles, NULL);
  g_clear_pointer (&self->annotations, strata_annotations_free);
  g_clear_object (&self->search);
  g_clear_object (&self->buffer);
  G_OBJECT_CLASS (strata_listing_view_parent_class)->dispose (object);
}

static void
strata_listing_view_class_init (StrataListingViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_listing_view_dispose;
  widget_class->grab_focus = strata_listing_view_grab_focus;
  row_changed_signal =
      g_signal_new ("row-changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  row_activated_signal =
      g_signal_new ("row-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/listing-view.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataListingView, titles);
  gtk_widget_class_bind_template_child (widget_class, StrataListingView, view);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_install_action (widget_class, "listing.activate", NULL, activate_row);
  gtk_widget_class_install_action (widget_class, "listing.next-match", NULL, step_through_matches);
  gtk_widget_class_install_action (widget_class, "listing.previous-match", NULL, step_through_matches);
}

static void
strata_listing_view_init (StrataListingView *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/strata/row-menu.ui");

  gtk_widget_init_template (GTK_WIDGET (self));
  self->buffer = strata_listing_text_new ();
  self->search = gtk_source_search_context_new (self->buffer, NULL);
  gtk_source_search_settings_set_wrap_around (gtk_source_search_context_get_settings (self->search), TRUE);
  g_object_set (self->view, "buffer", self->buffer, "extra-menu", gtk_builder_get_object (builder, "menu"), NULL);
  g_signal_connect_object (self->buffer, "cursor-moved", G_CALLBACK (on_cursor_moved), self, G_CONNECT_SWAPPED);
}
