#include "app/filter/filter-bar.h"

#include "app/filter/filter-editor.h"
#include "app/widgets.h"
#include "model/kept-share.h"
#include "model/path-chip.h"

#include <glib/gi18n.h>

#define LONGEST_CHIP 28

struct _StrataFilterBar
{
  AdwBin parent_instance;
  StrataViewState *state;
  StrataJob *kept_share_job;
  StrataFilterEditor *editor;

  GtkBox *chips;
  GtkWidget *add;
  GtkWidget *path;
  GtkWidget *clear;
  GtkLabel *kept_share; /* says how much of the run the filter keeps */
};

G_DEFINE_FINAL_TYPE (StrataFilterBar, strata_filter_bar, ADW_TYPE_BIN)

static guint
get_chip (GtkWidget *button)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (gtk_widget_get_parent (button)), "chip"));
}

static void
open_editor (StrataFilterBar *self, GtkWidget *anchor, guint chip)
{
  graphene_rect_t bounds;

  if (gtk_widget_compute_bounds (anchor, GTK_WIDGET (self), &bounds))
    gtk_popover_set_pointing_to (GTK_POPOVER (self->editor),
                                 &(GdkRectangle){ (int) bounds.origin.x, (int) bounds.origin.y, (int) bounds.size.width,
                                                  (int) bounds.size.height });
  strata_filter_editor_edit (self->editor, chip);
}

static void
on_edit_clicked (StrataFilterBar *self, GtkWidget *button)
{
  open_editor (self, button, get_chip (button));
}

static void
on_remove_clicked (StrataFilterBar *self, GtkWidget *button)
{
  StrataFilters *old = strata_view_state_get_filters (self->state);
  g_autoptr (StrataFilters) filters = get_chip (button) == STRATA_RANGE_CHIP
                                          ? strata_filters_with_range (old, STRATA_ALL_TIME)
                                          : strata_filters_with_chip (old, get_chip (button), NULL);

  gtk_widget_grab_focus (self->add);
  strata_view_state_set_filters (self->state, filters);
}

static void
add_chip (StrataFilterBar *self, guint index, const char *text, const char *tooltip, gboolean exclude)
{
  GtkWidget *chip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  int length = (int) g_utf8_strlen (text, -1);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "max-width-chars", LONGEST_CHIP, "ellipsize",
                                   length > 8 ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE, "width-chars",
                                   length > 8 ? 8 : -1, NULL);
  GtkWidget *edit = g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, NULL);
  GtkWidget *remove = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE, NULL);
  g_autofree char *edit_name = g_strdup_printf (_ ("Filter: %s"), text);
  g_autofree char *remove_name = g_strdup_printf (_ ("Remove %s"), text);

  gtk_accessible_update_property (GTK_ACCESSIBLE (edit), GTK_ACCESSIBLE_PROPERTY_LABEL, edit_name, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (remove), GTK_ACCESSIBLE_PROPERTY_LABEL, remove_name, -1);
  g_signal_connect_swapped (edit, "clicked", G_CALLBACK (on_edit_clicked), self);
  g_signal_connect_swapped (remove, "clicked", G_CALLBACK (on_remove_clicked), self);
  g_object_set_data (G_OBJECT (chip), "chip", GUINT_TO_POINTER (index));
  gtk_widget_add_css_class (chip, "chip");
  gtk_widget_add_css_class (chip, exclude ? "exclude" : "include");
  gtk_box_append (GTK_BOX (chip), strata_widget_with_tooltip (edit, tooltip));
  gtk_box_append (GTK_BOX (chip), strata_widget_with_tooltip (remove, _ ("Remove Filter")));
  gtk_box_append (self->chips, chip);
}

static void
update_chips (StrataFilterBar *self)
{
  StrataFilters *filters = strata_view_state_get_filters (self->state);

  while (gtk_widget_get_first_child (GTK_WIDGET (self->chips)) != NULL)
    gtk_box_remove (self->chips, gtk_widget_get_first_child (GTK_WIDGET (self->chips)));
  if (strata_filters_has_range (filters))
    {
      g_autofree char *text = strata_range_describe (filters->range);

      add_chip (self, STRATA_RANGE_CHIP, text, _ ("Edit the Time Range"), FALSE);
    }
  for (guint i = 0; i < filters->n_chips; i++)
    {
      g_autofree char *text = strata_chip_describe (&filters->chips[i]);
      g_autofree char *expression = strata_chip_dup_expression (&filters->chips[i]);
      g_autofree char *tooltip = g_utf8_substring (expression, 0, MIN (g_utf8_strlen (expression, -1), 400));

      add_chip (self, i, text, tooltip, filters->chips[i].exclude);
    }
  gtk_widget_set_visible (self->path, !strata_view_state_has_path_chip (self->state));
  gtk_widget_set_visible (self->clear, filters->n_chips + strata_filters_has_range (filters) > 1);
}

static void
on_kept_share_computed (gpointer owner, gpointer text, const GError *error)
{
  gtk_label_set_text (STRATA_FILTER_BAR (owner)->kept_share, text != NULL ? text : "");
}

static void
update_kept_share (StrataFilterBar *self)
{
  strata_job_start (self->kept_share_job, strata_query_ref (strata_view_state_get_query (self->state)));
}

static void
strata_filter_bar_dispose (GObject *object)
{
  StrataFilterBar *self = STRATA_FILTER_BAR (object);

  g_clear_pointer (&self->kept_share_job, strata_job_free);
  if (self->editor != NULL)
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->editor)));
  G_OBJECT_CLASS (strata_filter_bar_parent_class)->dispose (object);
  g_clear_object (&self->state);
}

static void
strata_filter_bar_class_init (StrataFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_filter_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/filter-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataFilterBar, chips);
  gtk_widget_class_bind_template_child (widget_class, StrataFilterBar, add);
  gtk_widget_class_bind_template_child (widget_class, StrataFilterBar, path);
  gtk_widget_class_bind_template_child (widget_class, StrataFilterBar, clear);
  gtk_widget_class_bind_template_child (widget_class, StrataFilterBar, kept_share);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
strata_filter_bar_init (StrataFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

StrataFilterBar *
strata_filter_bar_new (StrataViewState *state)
{
  StrataFilterBar *self = g_object_new (STRATA_TYPE_FILTER_BAR, NULL);

  self->state = g_object_ref (state);
  self->editor = strata_filter_editor_new (state);
  self->kept_share_job =
      strata_job_new (strata_view_state_get_jobs (state), &strata_kept_share_work, on_kept_share_computed, self);
  gtk_widget_set_parent (GTK_WIDGET (self->editor), GTK_WIDGET (self));
  g_signal_connect_object (state, "filters-changed", G_CALLBACK (update_chips), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "changed", G_CALLBACK (update_kept_share), self, G_CONNECT_SWAPPED);
  update_chips (self);
  update_kept_share (self);
  return self;
}

void
strata_filter_bar_add (StrataFilterBar *self, gboolean as_expression)
{
  open_editor (self, self->add, as_expression ? STRATA_NEW_TYPED_CHIP : STRATA_NEW_CHIP);
}
